@@
//
//   AMQP_URL=amqp://user:password@host/vhost java -cp amqp-client.jar:slf4j-api.jar Topology.java
import com.rabbitmq.client.*;
import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class Topology {
    public static void main(String[] args) throws Exception {
        System.setOut(new PrintStream(System.out, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(System.err, true, StandardCharsets.UTF_8));
        URI url = new URI(System.getenv().getOrDefault("AMQP_URL", @@));
        ConnectionFactory factory = new ConnectionFactory();
        // The vhost is set apart, since setUri misreads a name that has % or is not ASCII.
        factory.setUri(url.toString().replaceFirst("(//[^/]*)/[^?]*", "$1"));
        if (url.getPath().length() > 1) factory.setVirtualHost(url.getPath().substring(1));
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
            channel.addReturnListener(it -> System.err.println("returned: " + it.getRoutingKey()));
@@
            Thread.sleep(2000);
        }
    }

@@    static void listen(Channel channel, String queue, int prefetch) throws IOException {
        channel.basicQos(prefetch);
        channel.basicConsume(queue, false, (tag, delivery) -> {
            String body = new String(delivery.getBody(), StandardCharsets.UTF_8);
            System.out.println(queue + "\t" + delivery.getEnvelope().getRoutingKey() + "\t" + body);
            channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
        }, tag -> {});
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
