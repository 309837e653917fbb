import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.script.Invocable;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import javax.xml.transform.Templates;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;

/**
 * Like Work, but the work is done by real libraries, which are reached through the JDK's own
 * interfaces. Debian's libhsqldb-java, libderby-java, libsaxonhe-java, jython and libbsh-java have them.
 */
public final class Libraries {
    private static final Random RANDOM = new Random(1);
    private static volatile Object sink;

    private interface Service {
        Object answer() throws Exception;
    }

    private Libraries() {
    }

    private static String sentence(int words) {
        StringBuilder text = new StringBuilder();
        while (words-- > 0) {
            text.append(Integer.toString(2000 + RANDOM.nextInt(40_000), 36)).append(' ');
        }
        return text.toString();
    }

    /** Fills a cache with the first answers, and then lets one in eight replace another. */
    private static void serve(Service service, int requests, int cached) throws Exception {
        Object[] cache = new Object[cached];
        for (int request = 0; request < requests; request++) {
            sink = service.answer();
            if (request < cached || request % 8 == 0) {
                cache[request < cached ? request : RANDOM.nextInt(cached)] = sink;
            }
        }
        sink = cache;
    }

    /** Each request rewrites a message, and reads the thread that it belongs to. */
    private static Service forum(String url, int messages, int padding) throws SQLException {
        final int threadLength = 25;
        Connection database = DriverManager.getConnection(url);
        database.createStatement().execute("create table message (id int primary key,"
            + " topic int, score int, body varchar(30000))");
        database.createStatement().execute("create index of_topic on message (topic)");
        String signature = new String(new char[padding]).replace('\0', '-');
        PreparedStatement post = database.prepareStatement("insert into message values (?, ?, 0, ?)");
        for (int id = 0; id < messages; id++) {
            post.setInt(1, id);
            post.setInt(2, id / threadLength);
            post.setString(3, sentence(20).concat(signature));
            post.execute();
        }
        PreparedStatement edit =
            database.prepareStatement("update message set score = score + 1, body = ? where id = ?");
        return () -> {
            int id = RANDOM.nextInt(messages);
            edit.setString(1, sentence(20).concat(signature));
            edit.setInt(2, id);
            edit.execute();
            List<String> page = new ArrayList<>();
            try (PreparedStatement read = database.prepareStatement(
                    "select score, body from message where topic = ? order by score desc")) {
                read.setInt(1, id / threadLength);
                for (ResultSet rows = read.executeQuery(); rows.next();) {
                    page.add("<p>" + rows.getInt(1) + rows.getString(2) + "</p>");
                }
            }
            return page;
        };
    }

    /** Each request groups the lines of an invoice, with XSLT 2. */
    private static Service invoices() throws Exception {
        Templates sheet = TransformerFactory.newInstance("net.sf.saxon.TransformerFactoryImpl", null)
            .newTemplates(new StreamSource(new StringReader(
                "<x:transform version='2.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'>"
                + "<x:template match='invoice'><html><x:for-each-group select='line' group-by='@tax'>"
                + "<h2><x:value-of select='sum(current-group()/@cents)'/></h2>"
                + "<x:for-each select='current-group()'><p><x:value-of select='tokenize(., \" \")'"
                + " separator=','/></p></x:for-each></x:for-each-group></html></x:template>"
                + "</x:transform>")));
        return () -> {
            StringBuilder invoice = new StringBuilder("<invoice>");
            for (int line = 0; line < 16; line++) {
                invoice.append("<line tax='").append(line % 3).append("' cents='")
                    .append(RANDOM.nextInt(9999)).append("'>").append(sentence(6)).append("</line>");
            }
            StringWriter page = new StringWriter();
            sheet.newTransformer().transform(
                new StreamSource(new StringReader(invoice + "</invoice>")), new StreamResult(page));
            return page.toString().split("\n");
        };
    }

    /** Each request calls a script's function `index` on a text. */
    private static Service script(String language, String source) throws Exception {
        ScriptEngine engine = new ScriptEngineManager().getEngineByName(language);
        engine.eval(source);
        return () -> ((Invocable) engine).invokeFunction("index", sentence(30));
    }

    /** It needs a JDK before 15. */
    private static Service nashorn() throws Exception {
        return script("nashorn", "function index(text) { return JSON.parse(JSON.stringify("
            + "text.split(/ +/).sort().map(function (word, i) {"
            + " return { word: word.toUpperCase(), at: [i, word.length] }; }))); }");
    }

    private static Service jython() throws Exception {
        System.setProperty("python.import.site", "false");
        return script("jython", "def index(text):\n"
            + "  pairs = [a + ' ' + b for a in text.split()[:12] for b in text.split()[:12]]\n"
            + "  return dict((pair.upper(), len(pair)) for pair in sorted(pairs)[:20])\n");
    }

    /** Each request parses and runs a small BeanShell script. */
    private static Service beanshell(int cells) throws Exception {
        Object shell = Class.forName("bsh.Interpreter").getConstructor().newInstance();
        Method eval = shell.getClass().getMethod("eval", String.class);
        return () -> eval.invoke(shell, "words = new TreeMap(); for (word : \"" + sentence(12)
            + "\".split(\" \")) { words.put(word.toUpperCase(), new int[" + cells
            + "]); } return words;");
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("derby.stream.error.field", "java.lang.System.err");
        long began = System.nanoTime();
        switch (args[0]) {
            case "hsqldb": serve(forum("jdbc:hsqldb:mem:forum", 50_000, 100), 50_000, 1000); break;
            case "archive": serve(forum("jdbc:hsqldb:mem:forum", 50_000, 16_000), 30_000, 10); break;
            case "derby": serve(forum("jdbc:derby:memory:forum;create=true", 25_000, 100), 30_000, 1000); break;
            case "matrices": serve(beanshell(4000), 50_000, 4000); break;
            case "saxon": serve(invoices(), 25_000, 10_000); break;
            case "nashorn": serve(nashorn(), 45_000, 1000); break;
            case "jython": serve(jython(), 30_000, 4000); break;
            case "beanshell": serve(beanshell(4), 45_000, 12_000); break;
            default: throw new IllegalArgumentException(args[0]);
        }
        System.out.println((System.nanoTime() - began) / 1e9);
    }
}
