#include "serve/http_server.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "serve/http_clients.h"

enum {
	IDLE_SECONDS = 30,
	MOST_HEADER_BYTES = 1 << 14,
	MOST_BODY_BYTES = 1 << 27, /* of all the answers that are still being sent */
	NOTHING_YET_STATUS = 3,    /* of the process that writes a page */
	HTTP_METHOD_NOT_ALLOWED = 405,
};

#define PLAIN_TEXT "text/plain; charset=utf-8"

/* An answer, shared by all who asked for it at about the same time. */
struct body {
	struct http_server *server;
	char *bytes;
	size_t length, users;
	int status;
	const char *content_type;
};

struct route {
	struct http_server *server;
	const struct page *page;
	struct body *fresh; /* written during this run */
	size_t last_length;
	pid_t writer;
	struct bufferevent *pipe;
	struct evhttp_request *waiting[MOST_CLIENTS];
	size_t waiting_count;
};

struct http_server {
	struct event_base *base;
	struct evhttp *http;
	struct evconnlistener *listener;
	struct http_clients clients;
	struct route *routes;
	size_t count;
	void *context;
	size_t body_bytes;
};

static void release_body(const void *bytes, size_t length, void *item)
{
	struct body *body = item;
	(void)bytes;
	(void)length;
	if (body && !--body->users) {
		body->server->body_bytes -= body->length;
		free(body->bytes);
		free(body);
	}
}

static struct body *new_body(const struct route *route, bool has_content, char *bytes,
                             size_t length)
{
	struct body *body = memory_zeroed(1, sizeof *body);
	*body = (struct body){ route->server,
		                   NULL,
		                   length,
		                   1,
		                   has_content ? HTTP_OK : HTTP_SERVUNAVAIL,
		                   has_content ? route->page->content_type : PLAIN_TEXT };
	body->bytes = bytes;
	route->server->body_bytes += length;
	if (route->server->body_bytes > MOST_BODY_BYTES) {
		http_clients_drop_slowest(&route->server->clients);
	}
	return body;
}

static void set_headers(struct evhttp_request *request, const char *content_type)
{
	struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
	evhttp_add_header(headers, "Content-Type", content_type);
	evhttp_add_header(headers, "Cache-Control", "no-store");
	evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
}

/* libevent would send a body even in answer to HEAD. */
static bool wants_body(const struct evhttp_request *request)
{
	return evhttp_request_get_command(request) != EVHTTP_REQ_HEAD;
}

static void send_body(struct evhttp_request *request, struct body *body)
{
	set_headers(request, body->content_type);
	if (wants_body(request) && body->length) {
		body->users++;
		evbuffer_add_reference(evhttp_request_get_output_buffer(request), body->bytes, body->length,
		                       release_body, body);
	}
	evhttp_send_reply(request, body->status, NULL, NULL);
}

static void refuse(struct evhttp_request *request, int status, const char *message)
{
	set_headers(request, PLAIN_TEXT);
	if (wants_body(request)) {
		evbuffer_add_printf(evhttp_request_get_output_buffer(request), "%s\n", message);
	}
	evhttp_send_reply(request, status, NULL, NULL);
}

/* A buffer that has to grow ends up to twice as large as it need be. */
static struct body *make_page(struct route *route)
{
	size_t room = route->last_length + route->last_length / 8 + TEXT_SLACK;
	struct buffer text = { memory_resize(NULL, room, 1), 0, room };
	route->page->add_quickly(route->server->context, &text);
	route->last_length = text.length;
	return new_body(route, true, text.text, text.length);
}

static void end_writing(struct route *route)
{
	int status = 0;
	bool has_exited = waitpid(route->writer, &status, 0) > 0 && WIFEXITED(status);
	int code = has_exited ? WEXITSTATUS(status) : EXIT_FAILURE;
	struct evbuffer *written = bufferevent_get_input(route->pipe);
	size_t length = evbuffer_get_length(written);
	struct body *body = new_body(route, !code, memory_resize(NULL, length, 1), length);
	evbuffer_remove(written, body->bytes, length);
	bufferevent_free(route->pipe);
	route->pipe = NULL;
	for (size_t i = 0; i < route->waiting_count; i++) {
		if (!code || code == NOTHING_YET_STATUS) {
			send_body(route->waiting[i], body);
		} else {
			refuse(route->waiting[i], HTTP_INTERNAL, "the page could not be written");
		}
	}
	route->waiting_count = 0;
	release_body(NULL, 0, body);
}

static void on_pipe_closed(struct bufferevent *pipe, short what, void *route)
{
	(void)pipe;
	(void)what;
	end_writing(route);
}

static bool begin_writing(struct route *route)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
		return false;
	}
	route->writer = fork();
	if (route->writer == 0) {
		close(ends[0]);
		FILE *out = memory_checked(fdopen(ends[1], "w"));
		int code = route->page->write_slowly(route->server->context, out) ? 0 : NOTHING_YET_STATUS;
		_exit(fclose(out) == 0 ? code : EXIT_FAILURE);
	}
	close(ends[1]);
	if (route->writer < 0) {
		close(ends[0]);
		return false;
	}
	evutil_make_socket_nonblocking(ends[0]);
	route->pipe =
	    memory_checked(bufferevent_socket_new(route->server->base, ends[0], BEV_OPT_CLOSE_ON_FREE));
	bufferevent_setcb(route->pipe, NULL, NULL, on_pipe_closed, route);
	bufferevent_enable(route->pipe, EV_READ);
	return true;
}

static void answer(struct route *route, struct evhttp_request *request)
{
	if (route->page->add_quickly) {
		route->fresh = route->fresh ? route->fresh : make_page(route);
		send_body(request, route->fresh);
	} else if (route->waiting_count < MOST_CLIENTS && (route->pipe || begin_writing(route))) {
		route->waiting[route->waiting_count++] = request;
	} else {
		refuse(request, HTTP_SERVUNAVAIL, "too busy; try again");
	}
}

static void on_request(struct evhttp_request *request, void *context)
{
	struct http_server *server = context;
	http_clients_note_request(&server->clients, evhttp_connection_get_bufferevent(
	                                                evhttp_request_get_connection(request)));
	if (wants_body(request) && evhttp_request_get_command(request) != EVHTTP_REQ_GET) {
		evhttp_add_header(evhttp_request_get_output_headers(request), "Allow", "GET, HEAD");
		refuse(request, HTTP_METHOD_NOT_ALLOWED, "this server is read-only");
		return;
	}
	const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
	for (size_t i = 0; i < server->count; i++) {
		if (text_same(path, server->routes[i].page->path)) {
			answer(&server->routes[i], request);
			return;
		}
	}
	refuse(request, HTTP_NOTFOUND, "there is no such page");
}

/* Without descriptors, accepting would fail over and over. The next run tries again. */
static void on_accept_failed(struct evconnlistener *listener, void *context)
{
	(void)context;
	evconnlistener_disable(listener);
}

/* Names are not looked up, since a static program cannot count on a resolver. */
static bool parse_address(const char *address, struct sockaddr_storage *parsed, int *length)
{
	const char *colon = strrchr(address, ':');
	if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")] ||
	    (*address != '[' && colon != strchr(address, ':'))) {
		return false;
	}
	struct span host = span_between(address, colon);
	if (!host.length || span_equal(host, span_of("localhost"))) {
		host = span_of(host.length ? "127.0.0.1" : "0.0.0.0");
	}
	char *numeric = text_format("%.*s%s", (int)host.length, host.text, colon);
	bool is_valid = strlen(colon) <= strlen(":65535") &&
	                evutil_parse_sockaddr_port(numeric, (struct sockaddr *)parsed, length) == 0;
	free(numeric);
	return is_valid;
}

static bool listen_at(struct http_server *server, const char *address, struct failure *failure)
{
	struct sockaddr_storage parsed;
	int length = sizeof parsed;
	if (!parse_address(address, &parsed, &length)) {
		return fail(failure,
		            "--listen: \"%s\" is not an address such as 127.0.0.1:9464, [::1]:9464, or "
		            ":9464 for every IPv4 interface",
		            address);
	}
	server->listener = evconnlistener_new_bind(
	    server->base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
	    -1, (struct sockaddr *)&parsed, length);
	if (!server->listener) {
		return fail(failure, "cannot listen on %s: %s", address, strerror(errno));
	}
	memory_checked(evhttp_bind_listener(server->http, server->listener));
	evconnlistener_set_error_cb(server->listener, on_accept_failed);
	return true;
}

struct http_server *http_server_open(const char *address, const struct page *pages, size_t count,
                                     void *context, struct failure *failure)
{
	struct event_base *base = event_base_new();
	if (!base) {
		fail(failure, "cannot start the server: %s", strerror(errno));
		return NULL;
	}
	struct http_server *server = memory_zeroed(1, sizeof *server);
	*server = (struct http_server){ .base = base,
		                            .http = memory_checked(evhttp_new(base)),
		                            .routes = memory_zeroed(count, sizeof *server->routes),
		                            .count = count,
		                            .context = context };
	for (size_t i = 0; i < count; i++) {
		server->routes[i] = (struct route){ server, &pages[i] };
	}
	evhttp_set_timeout(server->http, IDLE_SECONDS);
	evhttp_set_max_headers_size(server->http, MOST_HEADER_BYTES);
	evhttp_set_max_body_size(server->http, 0);
	evhttp_set_bevcb(server->http, http_clients_admit, &server->clients);
	evhttp_set_gencb(server->http, on_request, server);
	if (!listen_at(server, address, failure)) {
		http_server_close(server);
		return NULL;
	}
	return server;
}

void http_server_run(struct http_server *server, int milliseconds)
{
	struct timeval length = { milliseconds / 1000, (suseconds_t)(milliseconds % 1000) * 1000 };
	evconnlistener_enable(server->listener);
	event_base_loopexit(server->base, &length);
	event_base_dispatch(server->base);
	http_clients_sweep(&server->clients);
	for (size_t i = 0; i < server->count; i++) {
		release_body(NULL, 0, server->routes[i].fresh);
		server->routes[i].fresh = NULL;
	}
}

void http_server_close(struct http_server *server)
{
	for (size_t i = 0; i < server->count; i++) {
		if (server->routes[i].pipe) {
			kill(server->routes[i].writer, SIGKILL);
			end_writing(&server->routes[i]);
		}
	}
	evhttp_free(server->http);
	http_clients_sweep(&server->clients);
	event_base_free(server->base);
	free(server->routes);
	free(server);
}
