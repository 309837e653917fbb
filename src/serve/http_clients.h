/* Bounds the server's connections, which libevent 2.1 does not. Past a bound, the client that has
 * waited longest is dropped, so that no number of idle or slow ones can keep a scrape out. */
#ifndef HTTP_CLIENTS_H
#define HTTP_CLIENTS_H
#include <event2/bufferevent.h>

enum { MOST_CLIENTS = 64 };

/* A zeroed list is empty. */
struct http_clients {
	struct bufferevent *all[MOST_CLIENTS]; /* in the order in which they came or last asked */
	size_t count;
};

/* For evhttp_set_bevcb: makes the stream for a new connection. */
struct bufferevent *http_clients_admit(struct event_base *base, void *clients);
void http_clients_note_request(struct http_clients *clients, struct bufferevent *client);
/* Drops the one that has been reading an answer for longest, if any. */
void http_clients_drop_slowest(struct http_clients *clients);
/* Closes the sockets of the connections that have ended. */
void http_clients_sweep(struct http_clients *clients);
#endif
