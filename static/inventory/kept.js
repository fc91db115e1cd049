// What has been entered on a stock screen outlasts a reload of its tab, until it is booked.
const name = (reason) => `stock-${reason}`;

export const keep = (reason, state) => sessionStorage.setItem(name(reason), JSON.stringify(state));
export const kept = (reason) => JSON.parse(sessionStorage.getItem(name(reason)));
export const forget = (reason) => sessionStorage.removeItem(name(reason));
