import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMResult;
import javax.xml.transform.stream.StreamSource;
import javax.xml.xpath.XPathExpression;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;

/**
 * Programs that do a fixed, seeded amount of work, whatever the heap. Compiles on JDK 8 and later.
 * The first argument names one. For those that run javac, the second is a folder of java.base.
 * Prints the seconds that the work took.
 */
public final class Work {
    private static final Random RANDOM = new Random(1);
    private static volatile Object sink;

    private Work() {
    }

    private static String word() {
        return Integer.toString(50_000 + (int) (Math.abs(RANDOM.nextGaussian()) * 3000), 36);
    }

    /** A cache of 450 MiB whose entries are replaced at random, under a flood of buffers. */
    private static void sessions() {
        byte[][] sessions = new byte[450_000][];
        Arrays.setAll(sessions, i -> new byte[1024]);
        for (int request = 0; request < 3_500_000; request++) {
            sink = new byte[4096];
            if (request % 8 == 0) {
                sessions[RANDOM.nextInt(sessions.length)] = new byte[1024];
            }
        }
    }

    /** An inverted index that is built in segments, of which the last few are kept. */
    private static void index() {
        Deque<Map<String, List<Integer>>> segments = new ArrayDeque<>();
        for (int segment = 0; segment < 70; segment++) {
            Map<String, List<Integer>> postings = new HashMap<>();
            for (int document = 0; document < 1500; document++) {
                for (int i = 0; i < 60; i++) {
                    postings.computeIfAbsent(word(), key -> new ArrayList<>()).add(document + i);
                    sink = new char[200];
                }
            }
            segments.add(postings);
            if (segments.size() > 10) {
                segments.remove();
            }
        }
    }

    /** A build daemon: compiles the same sources again and again. */
    private static void javac(Path sources) throws Exception {
        List<String> arguments = new ArrayList<>(Arrays.asList("-nowarn", "-proc:none",
            "-implicit:none", "--patch-module", "java.base=" + sources, "-d", sources + "-classes"));
        try (Stream<Path> files = Files.walk(sources)) {
            files.filter(Files::isRegularFile).sorted().forEach(f -> arguments.add(f.toString()));
        }
        for (int round = 0; round < 6; round++) {
            if (ToolProvider.getSystemJavaCompiler().run(null, null, new ByteArrayOutputStream(),
                    arguments.toArray(new String[0])) != 0) {
                throw new IllegalStateException("javac failed");
            }
        }
    }

    /** Parses and queries XML, and keeps some of the documents. */
    private static void xml() throws Exception {
        DocumentBuilder parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        XPathExpression total = XPathFactory.newInstance().newXPath().compile("sum(//line/@n)");
        Document[] kept = new Document[2500];
        for (int request = 0; request < 36_000; request++) {
            StringBuilder text = new StringBuilder("<order>");
            for (int i = 0; i < 20; i++) {
                text.append("<line n='").append(i).append("'>").append(word()).append("</line>");
            }
            byte[] bytes = (text + "</order>").getBytes(StandardCharsets.UTF_8);
            Document order = parser.parse(new ByteArrayInputStream(bytes));
            sink = total.evaluate(order);
            if (request < kept.length || request % 6 == 0) {
                kept[request < kept.length ? request : RANDOM.nextInt(kept.length)] = order;
            }
        }
    }

    /** Shortest paths in a graph of 300 MiB that never changes. */
    private static void routes() {
        int[][] roads = new int[600_000][];
        Arrays.setAll(roads, i -> new int[128]);
        for (int[] from : roads) {
            for (int i = 0; i < 4; i++) {
                from[i] = RANDOM.nextInt(roads.length);
            }
        }
        for (int query = 0; query < 2500; query++) {
            Map<Integer, int[]> reached = new HashMap<>();
            PriorityQueue<int[]> open = new PriorityQueue<>((a, b) -> a[1] - b[1]);
            open.add(new int[] {RANDOM.nextInt(roads.length), 0});
            while (reached.size() < 500 && !open.isEmpty()) {
                int[] place = open.remove();
                reached.put(place[0], place);
                for (int i = 0; i < 4; i++) {
                    int[] next = Arrays.copyOf(place, 512);
                    next[0] = roads[place[0]][i];
                    next[1] += 1 + next[0] % 9;
                    open.add(next);
                }
            }
        }
    }

    /** Batches of payments, each grouped, summed and exported as one large array. */
    private static void ledger() {
        Map<String, BigDecimal> balances = new TreeMap<>();
        Deque<byte[]> exports = new ArrayDeque<>();
        for (int batch = 0; batch < 130; batch++) {
            Map<String, List<BigDecimal>> payments = Stream.generate(Work::word).limit(25_000)
                .collect(Collectors.groupingBy(account -> account, Collectors.mapping(
                    account -> BigDecimal.valueOf(RANDOM.nextInt(99_999), 2), Collectors.toList())));
            payments.forEach((account, amounts) -> amounts.forEach(amount -> {
                balances.merge(account, amount, BigDecimal::add);
                sink = new byte[700];
            }));
            exports.add(new byte[3 << 20]);
            if (exports.size() > 8) {
                exports.remove();
            }
        }
    }

    /** Counts the pages in an access log, and caches the most recent renderings. */
    private static void weblog() {
        Pattern request = Pattern.compile("(\\w+) /(\\w+)\\?q=(\\w+) (\\d+)");
        Map<String, String[]> cache = new LinkedHashMap<>(16, 0.75f, true);
        Map<String, Integer> hits = new HashMap<>();
        for (int line = 0; line < 800_000; line++) {
            Matcher found = request.matcher("GET /" + word() + "?q=" + word() + " " + line);
            if (found.matches()) {
                hits.merge(found.group(2), 1, Integer::sum);
                sink = new StringBuilder(1500).append(found.group()).toString();
                if (line % 4 == 0) {
                    cache.put(found.group(2) + found.group(3), found.group().split("[ /?]"));
                }
            }
            if (cache.size() > 70_000) {
                cache.remove(cache.keySet().iterator().next());
            }
        }
    }

    /** A store of 500 MiB in small blocks, which queries scan and a compactor slowly rewrites. */
    private static void columns() {
        long[][] blocks = new long[62_000][];
        Arrays.setAll(blocks, i -> new long[1024]);
        for (int query = 0; query < 36_000; query++) {
            List<long[]> rows = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                rows.add(Arrays.copyOf(blocks[(query + i) % blocks.length], 1024));
            }
            sink = rows;
            blocks[query % blocks.length] = rows.get(0);
        }
    }

    /** A message broker whose topics each hold a backlog. */
    private static void broker() {
        List<Deque<Object[]>> topics = new ArrayList<>();
        for (int topic = 0; topic < 50; topic++) {
            topics.add(new ArrayDeque<>());
        }
        for (int message = 0; message < 2_000_000; message++) {
            int topic = RANDOM.nextInt(topics.size());
            byte[] frame = new byte[2000];
            sink = frame;
            if (message % 5 == 0) {
                topics.get(topic).add(new Object[] {word(), Arrays.copyOf(frame, 400)});
            }
            if (topics.get(topic).size() > 40 * topic) {
                topics.get(topic).remove();
            }
        }
    }

    /** Renders catalogues through XSLT, and caches the pages of some. */
    private static void xslt() throws Exception {
        Transformer sheet = TransformerFactory.newInstance().newTransformer(new StreamSource(
            new StringReader("<x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'>"
                + "<x:template match='/'><table><x:for-each select='//item'><x:sort select='.'/><tr>"
                + "<x:value-of select='concat(@id, .)'/></tr></x:for-each></table></x:template>"
                + "</x:stylesheet>")));
        Object[] pages = new Object[4000];
        for (int request = 0; request < 24_000; request++) {
            StringBuilder items = new StringBuilder("<all>");
            for (int i = 0; i < 25; i++) {
                items.append("<item id='").append(i).append("'>").append(word()).append("</item>");
            }
            DOMResult page = new DOMResult();
            sheet.transform(new StreamSource(new StringReader(items + "</all>")), page);
            if (request < pages.length || request % 4 == 0) {
                pages[request < pages.length ? request : RANDOM.nextInt(pages.length)] = page;
            }
        }
    }

    /** An exchange: most orders are matched soon, and the rest wait in the book until they expire. */
    private static void orders() {
        TreeMap<Long, Object[]> book = new TreeMap<>();
        Deque<Long> byAge = new ArrayDeque<>();
        Object[] unmatched = new Object[300];
        for (long id = 0; id < 4_000_000; id++) {
            Object[] order = {word(), BigDecimal.valueOf(RANDOM.nextInt(99_999), 2), new long[12]};
            sink = Arrays.copyOf(order[0].toString().toCharArray(), 400);
            unmatched[RANDOM.nextInt(unmatched.length)] = order;
            if (id % 12 == 0) {
                byAge.add(RANDOM.nextInt(5000) * 10_000_000L + id);
                book.put(byAge.getLast(), order);
            }
            if (byAge.size() > 70_000) {
                book.remove(byAge.remove());
            }
        }
    }

    /** Map tiles of 1 GiB in all, which are blended into images and now and then redrawn. */
    private static void tiles() {
        int[][] tiles = new int[130_000][];
        Arrays.setAll(tiles, i -> new int[2048]);
        for (int image = 0; image < 100_000; image++) {
            int corner = RANDOM.nextInt(tiles.length - 20);
            int[][] blended = new int[20][];
            Arrays.setAll(blended, i -> tiles[corner + i].clone());
            sink = blended;
            tiles[corner] = blended[0];
        }
    }

    public static void main(String[] args) throws Exception {
        long began = System.nanoTime();
        switch (args[0]) {
            case "sessions": sessions(); break;
            case "index": index(); break;
            case "javac": javac(Paths.get(args[1])); break;
            case "xml": xml(); break;
            case "routes": routes(); break;
            case "ledger": ledger(); break;
            case "weblog": weblog(); break;
            case "columns": columns(); break;
            case "broker": broker(); break;
            case "xslt": xslt(); break;
            case "orders": orders(); break;
            case "tiles": tiles(); break;
            default: throw new IllegalArgumentException(args[0]);
        }
        System.out.println((System.nanoTime() - began) / 1e9);
    }
}
