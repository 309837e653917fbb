import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Random;

/**
 * Serves a fixed, seeded number of requests from a cache, with faults that system properties plant.
 * Compiles on JDK 8 and later. The properties:
 *
 * <ul>
 *   <li>mib: MiB to allocate in requests
 *   <li>live: MiB in the cache, in small linked objects
 *   <li>churn: one request in this many replaces an entry of the cache
 *   <li>queue: MiB of the latest requests that stay alive
 *   <li>explicit: calls of System.gc()
 *   <li>array: KiB of a short-lived array, made once for each MiB of requests
 *   <li>classes: throw-away classes
 *   <li>weak: thousands of weak references that a table keeps replacing
 *   <li>loop: milliseconds that another thread spends at a time in a counted loop
 * </ul>
 */
public final class Faults {
    private static final int REQUESTS_PER_MIB = 1024;
    private static final int LINKS = 16;
    private static final int LINK_BYTES = 24;
    private static final int TURNS_PER_MILLISECOND = 700_000;

    private static volatile Object sink;

    private Faults() {}

    /** About 1 KiB. */
    private static Object request() {
        Object[] head = null;
        for (int i = 0; i < LINKS; i++) {
            head = new Object[] {head, new byte[LINK_BYTES]};
        }
        return head;
    }

    private static Object throwAwayClass() {
        return Proxy.newProxyInstance(new URLClassLoader(new URL[0]),
            new Class<?>[] {java.util.List.class}, (proxy, method, arguments) -> null);
    }

    private static long spin(int turns) {
        long state = turns;
        for (int i = 0; i < turns; i++) {
            state = state * 31 + (state >>> 7) + i;
        }
        return state;
    }

    private static void startLoop(int milliseconds) {
        Thread thread = new Thread(() -> {
            for (int i = 0; ; i++) {
                sink = spin(i < 20_000 ? 100 : milliseconds * TURNS_PER_MILLISECOND);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    /** True for `times` of the requests, evenly spread. */
    private static boolean isDue(long request, long requests, long times) {
        return (request + 1) * times / (requests + 1) > request * times / (requests + 1);
    }

    public static void main(String[] arguments) {
        int requests = Integer.getInteger("mib", 1000) * REQUESTS_PER_MIB;
        int churn = Integer.getInteger("churn", 200);
        int arrayKib = Integer.getInteger("array", 0);
        int explicit = Integer.getInteger("explicit", 0);
        int classes = Integer.getInteger("classes", 0);
        Object[] cache = new Object[Integer.getInteger("live", 16) * REQUESTS_PER_MIB];
        Object[] queue = new Object[Integer.getInteger("queue", 0) * REQUESTS_PER_MIB + 1];
        Object[] weak = new Object[Integer.getInteger("weak", 0) * 1000];
        Random random = new Random(1);
        if (Integer.getInteger("loop") != null) {
            startLoop(Integer.getInteger("loop"));
        }
        for (int i = 0; i < requests; i++) {
            Object result = request();
            queue[i % queue.length] = result;
            if (i < cache.length || i % churn == 0) {
                cache[i < cache.length ? i : random.nextInt(cache.length)] = result;
            }
            if (arrayKib > 0 && i % REQUESTS_PER_MIB == 0) {
                sink = new byte[arrayKib * 1024];
            }
            for (int n = 0; n < 4 && weak.length > 0; n++) {
                weak[(i * 4 + n) % weak.length] = new java.lang.ref.WeakReference<>(new Object());
            }
            if (isDue(i, requests, explicit)) {
                System.gc();
            }
            if (isDue(i, requests, classes)) {
                sink = throwAwayClass();
            }
        }
        sink = new Object[] {cache, queue, weak};
    }
}
