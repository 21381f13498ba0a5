// The stand-in serves the installed package under this name, so the page needs no bundler.
export * from 'marked';
