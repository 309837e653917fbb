#include "serve/http_clients.h"

#include <event2/buffer.h>
#include <event2/event.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_UNREAD_BYTES = 1 << 16, MOST_BYTES_A_WRITE = 1 << 22 };

static struct bufferevent *take_out(struct http_clients *clients, size_t index)
{
	struct bufferevent *client = clients->all[index];
	memmove(clients->all + index, clients->all + index + 1,
	        (--clients->count - index) * sizeof(struct bufferevent *));
	return client;
}

/* libevent ends the connection just as if it had been idle for too long. */
static void drop(struct http_clients *clients, size_t index)
{
	struct bufferevent *client = take_out(clients, index);
	bufferevent_trigger_event(client, BEV_EVENT_TIMEOUT | BEV_EVENT_READING, 0);
	bufferevent_decref(client);
}

/* We hold a reference to each stream. When libevent has done with one, it clears its callbacks. */
void http_clients_sweep(struct http_clients *clients)
{
	for (size_t i = clients->count; i-- > 0;) {
		bufferevent_event_cb on_event = NULL;
		bufferevent_getcb(clients->all[i], NULL, NULL, &on_event, NULL);
		if (!on_event) {
			bufferevent_decref(take_out(clients, i));
		}
	}
}

struct bufferevent *http_clients_admit(struct event_base *base, void *clients)
{
	struct http_clients *list = clients;
	http_clients_sweep(list);
	if (list->count == MOST_CLIENTS) {
		drop(list, 0);
	}
	struct bufferevent *client =
	    memory_checked(bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE));
	bufferevent_setwatermark(client, EV_READ, 0, MOST_UNREAD_BYTES);
	bufferevent_set_max_single_write(client, MOST_BYTES_A_WRITE);
	bufferevent_incref(client);
	list->all[list->count++] = client;
	return client;
}

void http_clients_note_request(struct http_clients *clients, struct bufferevent *client)
{
	for (size_t i = 0; i < clients->count; i++) {
		if (clients->all[i] == client) {
			take_out(clients, i);
			clients->all[clients->count++] = client;
			return;
		}
	}
}

void http_clients_drop_slowest(struct http_clients *clients)
{
	http_clients_sweep(clients);
	for (size_t i = 0; i < clients->count; i++) {
		if (evbuffer_get_length(bufferevent_get_output(clients->all[i]))) {
			drop(clients, i);
			return;
		}
	}
}
