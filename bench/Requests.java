import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.HttpCookie;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;

/**
 * Serves a fixed, seeded number of requests as fast as it can, and caches some of the answers.
 * Compiles on JDK 8 and later. System properties:
 *
 * <ul>
 *   <li>program: xml, ledger, search, calendar, routes, cookies, prices, invoices or configs
 *   <li>requests: how many to serve
 *   <li>held: how many of the latest answers wait in a queue, and so survive a collection
 *   <li>garbage: how many KiB each request wastes
 *   <li>finalizers: how many objects with a finalizer each request leaves
 *   <li>threads: how many idle threads with deep stacks there are
 * </ul>
 */
public final class Requests {
    private static final Random RANDOM = new Random(1);
    private static final Pattern WORD = Pattern.compile("\\w+");
    private static final int CACHED = 500;
    private static final int STOPS = 50;
    private static final int STACK_DEPTH = 150;
    private static volatile Object sink;

    private Requests() {}

    private static final class Resource {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            sink = null;
        }
    }

    private static String word() {
        return Integer.toString(50_000 + (int) Math.abs(RANDOM.nextGaussian() * 9), 36);
    }

    private static Object xml(DocumentBuilder parser) throws Exception {
        String lines = Stream.generate(Requests::word).limit(20)
            .collect(Collectors.joining("</line><line>", "<order><line>", "</line></order>"));
        return parser.parse(new ByteArrayInputStream(lines.getBytes(StandardCharsets.UTF_8)));
    }

    private static Object ledger() {
        return Stream.generate(Requests::word).limit(100).collect(Collectors.toMap(
            account -> account, account -> BigDecimal.valueOf(RANDOM.nextInt(99_999), 2),
            BigDecimal::add));
    }

    private static Object search() {
        Map<String, Integer> counts = new TreeMap<>();
        Matcher words = WORD.matcher(
            Stream.generate(Requests::word).limit(80).collect(Collectors.joining(" ")));
        while (words.find()) {
            counts.merge(words.group(), 1, Integer::sum);
        }
        return counts;
    }

    private static Object calendar() {
        ZonedDateTime start = ZonedDateTime.of(2020, 1, 1, 9, 0, 0, 0, ZoneOffset.UTC);
        List<Object> meetings = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            String text = start.plusHours(RANDOM.nextInt(9999)).format(DateTimeFormatter.ISO_DATE_TIME);
            meetings.add(new Object[] {text, ZonedDateTime.parse(text)});
        }
        return meetings;
    }

    /** The cheapest way to each stop on a ring with shortcuts. */
    private static Object routes() {
        Map<Integer, List<Integer>> ways = new HashMap<>();
        PriorityQueue<List<Integer>> open = new PriorityQueue<>((a, b) -> a.size() - b.size());
        open.add(new ArrayList<>());
        while (!open.isEmpty()) {
            List<Integer> way = open.poll();
            int stop = way.isEmpty() ? 0 : way.get(way.size() - 1);
            if (ways.putIfAbsent(stop, way) == null) {
                for (int step : new int[] {1, 2 + RANDOM.nextInt(9), RANDOM.nextInt(STOPS)}) {
                    List<Integer> longer = new ArrayList<>(way);
                    longer.add((stop + step) % STOPS);
                    open.add(longer);
                }
            }
        }
        return ways;
    }

    private static Object cookies() {
        List<Object> session = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            URI page = URI.create("https://shop.example/" + word() + "/cart?item=" + word());
            String token = Base64.getEncoder().encodeToString(page.toString().getBytes(StandardCharsets.UTF_8));
            session.add(page);
            session.addAll(HttpCookie.parse("id=" + token + "; Path=" + page.getPath()));
        }
        return session;
    }

    private static Object prices() {
        String table = Stream.generate(() -> word() + "," + RANDOM.nextInt(9999)).limit(50)
            .collect(Collectors.joining("\n"));
        return Stream.of(table.split("\n")).map(row -> row.split(",")).collect(Collectors.groupingBy(
            row -> row[0], Collectors.mapping(row -> Long.valueOf(row[1]), Collectors.toList())));
    }

    private static Object invoices() {
        List<Object> lines = new ArrayList<>();
        BigDecimal total = BigDecimal.ZERO;
        for (int i = 0; i < 14; i++) {
            BigDecimal price = BigDecimal.valueOf(RANDOM.nextInt(99_999), 2);
            total = total.add(price);
            lines.add(new Object[] {price, String.format("%-12s %8s %9s", word(), price, total)});
        }
        return lines;
    }

    private static Object configs() throws Exception {
        Properties settings = new Properties();
        settings.load(new StringReader(Stream.generate(() -> word() + "." + word() + "=" + word())
            .limit(25).collect(Collectors.joining("\n"))));
        return settings;
    }

    private static Object answer(String program, DocumentBuilder parser) throws Exception {
        switch (program) {
            case "xml":
                return xml(parser);
            case "ledger":
                return ledger();
            case "calendar":
                return calendar();
            case "routes":
                return routes();
            case "cookies":
                return cookies();
            case "prices":
                return prices();
            case "invoices":
                return invoices();
            case "configs":
                return configs();
            default:
                return search();
        }
    }

    private static void idle(int depth) {
        if (depth > 0) {
            idle(depth - 1);
        }
        while (true) {
            LockSupport.park();
        }
    }

    public static void main(String[] arguments) throws Exception {
        String program = System.getProperty("program");
        int garbage = Integer.getInteger("garbage", 0);
        int finalizers = Integer.getInteger("finalizers", 0);
        DocumentBuilder parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        Object[] cache = new Object[CACHED];
        Object[] queue = new Object[Integer.getInteger("held", 1)];
        for (int i = Integer.getInteger("threads", 0); i > 0; i--) {
            Thread thread = new Thread(() -> idle(STACK_DEPTH));
            thread.setDaemon(true);
            thread.start();
        }
        for (int i = Integer.getInteger("requests"); i > 0; i--) {
            Object answer = answer(program, parser);
            queue[i % queue.length] = answer;
            if (RANDOM.nextInt(4) == 0) {
                cache[RANDOM.nextInt(CACHED)] = answer;
            }
            for (int k = 0; k < garbage; k++) {
                sink = new byte[1008];
            }
            for (int k = 0; k < finalizers; k++) {
                sink = new Resource();
            }
        }
    }
}
