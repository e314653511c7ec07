@@
//
//   AMQP_URL=amqp://user:password@host/vhost java -cp amqp-client.jar:slf4j-api.jar Topology.java [--demo]
import com.rabbitmq.client.*;
import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class Topology {
    static final Map<String, String> COPIES = new HashMap<>();

    public static void main(String[] args) throws Exception {
        boolean isDemo = Arrays.equals(args, new String[] {"--demo"});
        if (args.length > 0 && !isDemo) {
            System.err.println("usage: Topology.java [--demo]");
            System.exit(2);
        }
        System.setOut(new PrintStream(System.out, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(System.err, true, StandardCharsets.UTF_8));
        URI url = new URI(System.getenv().getOrDefault("AMQP_URL", @@));
        ConnectionFactory factory = new ConnectionFactory();
        // The vhost is set apart, since setUri misreads a name that has % or is not ASCII.
        factory.setUri(url.toString().replaceFirst("(//[^/]*)/[^?]*", "$1"));
        if (url.getPath().length() > 1) factory.setVirtualHost(url.getPath().substring(1));
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
@@            if (isDemo) demo(channel);
        }
    }

    static void demo(Channel channel) throws IOException, InterruptedException {
        channel.addReturnListener(it -> System.err.println("returned: " + printable(it.getRoutingKey())));
@@        Thread.sleep(2000);
        // The queues are exclusive, and go with the connection.
        for (String name : COPIES.values()) channel.exchangeDelete(name);
    }

@@    /** The name of the temporary copy of an exchange or a queue. */
    static String copy(String name) {
        return COPIES.computeIfAbsent(name, it -> "hoplab-demo-" + UUID.randomUUID());
    }

    static void copyExchange(Channel channel, String name, String type, String alternate,
            Map<String, Object> arguments) throws IOException {
        // Every copy has an alternate, if only itself, so that no policy can give it a real one.
        Map<String, Object> all = table("alternate-exchange", copy(alternate));
        if (arguments != null) all.putAll(arguments);
        channel.exchangeDeclare(copy(name), type, false, true, all);
    }

    static void listen(Channel channel, String queue) throws IOException {
        // Likewise, no policy can send its dead letters to a real exchange.
        Map<String, Object> arguments =
            table("x-queue-type", "classic", "x-dead-letter-exchange", "hoplab-demo-nowhere");
        channel.queueDeclare(copy(queue), false, true, false, arguments);
        channel.basicConsume(copy(queue), true, (tag, delivery) -> {
            String key = delivery.getEnvelope().getRoutingKey();
            String body = new String(delivery.getBody(), StandardCharsets.UTF_8);
            System.out.println(printable(queue) + "\t" + printable(key) + "\t" + printable(body));
        }, tag -> {});
    }

    static String printable(String text) {
        StringBuilder shown = new StringBuilder();
        for (char letter : text.toCharArray()) {
            if (Character.isISOControl(letter)) shown.append(String.format("\\u%04x", (int) letter));
            else shown.append(letter);
        }
        return shown.toString();
    }

    static AMQP.BasicProperties.Builder properties() {
        return new AMQP.BasicProperties.Builder();
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static Map<String, Object> table(Object... namesAndValues) {
        Map<String, Object> table = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            table.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return table;
    }
}
