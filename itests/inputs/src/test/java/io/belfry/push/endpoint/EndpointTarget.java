package io.belfry.push.endpoint;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Texts;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An allow-list, and on the next line an endpoint. Both are only read: nothing is looked up or dialled. */
public final class EndpointTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Texts.seeds(
                "*.example:443, hook.test\nhttps://user:p%40ss@Hook.example:443/path?query",
                "192.0.2.0/24\namqp://192.0.2.7/vhost", "2001:db8::/32, [::1]:80\nkafka://[2001:db8::1]:9092");
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        List<String> lines = Texts.lines(input, 2);
        AllowList list;
        Url url;
        try {
            list = AllowList.parse(lines.get(0));
            url = Url.parse(lines.get(1));
        } catch (IllegalArgumentException e) {
            assertTrue(
                    e.getMessage()
                            .matches("allowed.endpoints takes .* Correct (entry \\d+[,.] ?)+|push-endpoint must read"
                                    + " .*encoded\\."),
                    "it repeats no password");
            return Texts.refused(e);
        }
        EndpointHost host = url.host();
        int port = url.port() == 0 ? 80 : url.port();
        assertEquals(host, Url.parse(url.toString()).host());
        String seenByTheJdk = new URI(lines.get(1)).getHost();
        assertTrue(
                seenByTheJdk == null || seenByTheJdk.equalsIgnoreCase(host.text()),
                "another parser sees the same host");
        assertTrue(url.resource().chars().allMatch(c -> c > ' ' && c < 127), "it cannot end a request's line");
        AllowList exact = AllowList.parse(host.text() + ":" + port);
        assertTrue(exact.allows(host, port) && !exact.allows(host, port + 1));
        boolean allowed = list.allows(host, port);
        assertEquals(
                Stream.of(lines.get(0).split(",", -1))
                        .anyMatch(entry -> AllowList.parse(entry).allows(host, port)),
                allowed);
        if (allowed && host.address() == null) {
            String lastLabel = host.bare().substring(host.bare().lastIndexOf('.') + 1);
            assertTrue(lines.get(0).toLowerCase(Locale.ROOT).contains(lastLabel), "only a name allows a name");
        }
        return allowed;
    }
}
