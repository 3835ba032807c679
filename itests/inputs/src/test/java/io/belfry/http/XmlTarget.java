package io.belfry.http;

import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.api.queue.BucketBinding;
import io.belfry.inputs.SharedMember;
import io.belfry.inputs.Texts;
import java.util.List;

/** A bucket's notifications in XML. What is taken is given back as a document that is taken too, and means the same. */
public final class XmlTarget implements io.belfry.inputs.FuzzTarget {
    @Override
    public List<byte[]> seeds() throws Exception {
        Calls.prepare();
        var binding = BucketBinding.builder("a<b", "jobs")
                .event("s3:ObjectRemoved:*")
                .prefix("eth")
                .regex("e.*")
                .attribute("vendor", "å")
                .tag("site", "ams")
                .build();
        join(SharedMember.BUCKETS.setBindings("ports", List.of(binding)));
        String written = Calls.bucket("GET", new byte[0]).body();
        return Texts.seeds(
                written,
                written.replace("<Id>", "<!-- note --><?note?><Id xmlns:p='urn:p' p:q='&#x41;'><![CDATA[]]>"),
                "<?xml version='1.1'?><NotificationConfiguration/>");
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        Calls.Reply reply = Calls.bucket("PUT", input);
        if (reply.status() != 200) {
            assertEquals(400, reply.status(), reply::body);
            return false;
        }
        List<BucketBinding> bindings =
                join(SharedMember.BUCKETS.bucket("ports")).bindings();
        assertEquals(
                200,
                Calls.bucket("PUT", Calls.bucket("GET", new byte[0]).body().getBytes(UTF_8))
                        .status());
        assertEquals(bindings, join(SharedMember.BUCKETS.bucket("ports")).bindings());
        return true;
    }

    @Override
    public long allowance(int bytes) {
        return (16 << 20) + 16_384L * bytes;
    }
}
