import { byId } from './dom.js';
import { showModal } from './modal.js';
import { showPanes } from './panes.js';
import { setRoute, route, routeOf, syncRoute, type Route } from './route.js';
import { act, forgetRequest, snapshot, watchAs } from './session.js';
import { showSidebar } from './sidebar.js';

const USER_KEY = 'acting-as';
let shownUser: string | undefined;

function show(): void {
  syncRoute();
  if (route.id === 'home' && snapshot.me !== shownUser) void act({ type: 'open_home' });
  shownUser = snapshot.me;
  showSidebar(go);
  showPanes(go);
  showModal();
}

function go(next: Route): void {
  forgetRequest();
  setRoute(next);
  document.body.classList.remove('menu-open');
  if (next.id === 'home') void act({ type: 'open_home' });
  show();
}

const userPicker = byId<HTMLSelectElement>('user');
userPicker.addEventListener('change', () => {
  sessionStorage.setItem(USER_KEY, userPicker.value);
  watchAs(userPicker.value, show);
});
byId('close-thread').addEventListener('click', () => go({ id: route.id }));

document.addEventListener('click', (event) => {
  const target = event.target as Element;
  if (target.closest('#menu')) document.body.classList.toggle('menu-open');
  else if (target.closest('main')) document.body.classList.remove('menu-open');

  const href = target.closest('a')?.href;
  const linked = href && routeOf(new URL(href));
  if (linked) {
    event.preventDefault();
    go(linked);
  }
});

setRoute(routeOf(new URL(location.href)) ?? route);
watchAs(sessionStorage.getItem(USER_KEY) ?? '', show);
