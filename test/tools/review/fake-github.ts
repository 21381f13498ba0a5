export const HEAD = '9fceb02d0ae598e95dc970b74767f19372d61af8';

/** One item a page, under GitHub's Link header. */
export function paged({ path, query }, items, wrap = (page) => page) {
  const page = Number(query.page ?? 1);
  const headers = page < items.length ? { link: `<${path}?page=${page + 1}>; rel="next"` } : {};
  return { json: wrap(items.slice(page - 1, page), page), headers };
}

export function addedFile(filename, content) {
  const lines = content.trimEnd().split('\n');
  return {
    filename,
    content,
    status: 'added',
    additions: lines.length,
    deletions: 0,
    patch: [`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)].join('\n'),
    commentable: lines.map((_, index) => index + 1),
  };
}

/**
 * Pull request 42 of acme/shop. `main` is the default branch's files. As GitHub does, it refuses
 * a whole review for one comment that is not on a file's `commentable` lines.
 */
export function gitHub({ files = [], main = {}, reviews = [], pull = {}, hangs = false } = {}) {
  const answer = (request) => {
    const { method, query, json } = request;
    const path = decodeURIComponent(request.path).replace('/repos/acme/shop', '');
    if (path === '/pulls/42') {
      const usual = { title: 'Add coupons', body: null, state: 'open', user: { login: 'author' } };
      const html_url = 'https://github.example.com/acme/shop/pull/42';
      return {
        json: { ...usual, head: { sha: HEAD }, changed_files: files.length, html_url, ...pull },
      };
    }
    if (path === '/pulls/42/files') return paged(request, files);
    if (path === '/pulls/42/reviews' && method === 'GET') return paged(request, reviews);
    if (path === '/pulls/42/reviews') {
      const isPlaced = ({ path: name, line }) =>
        files.find(({ filename }) => filename === name)?.commentable.includes(line);
      if (!json.comments.every(isPlaced) || json.body.length > 65_536)
        return { status: 422, json: { message: 'Unprocessable Entity' } };
      const id = reviews.length + 1;
      reviews.push({ ...json, id, html_url: `https://github.example.com/reviews/${id}` });
      return hangs ? 'hang' : { json: reviews.at(-1) };
    }
    const name = path.replace('/contents/', '');
    const text =
      query.ref === HEAD ? files.find(({ filename }) => filename === name)?.content : main[name];
    if (text === undefined) return { status: 404, json: { message: 'Not Found' } };
    const bytes = Buffer.from(text);
    return { json: { size: bytes.length, content: bytes.toString('base64') } };
  };
  return { answer, reviews };
}
