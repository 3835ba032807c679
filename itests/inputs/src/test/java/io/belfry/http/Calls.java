package io.belfry.http;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.data.DataPath;
import io.belfry.http.access.AllRightsKey;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Dialect;
import io.belfry.inputs.SharedMember;
import io.belfry.model.internal.Json;
import io.belfry.web.internal.Answer;
import io.belfry.web.internal.Spools;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamReader;

/** Calls whose signature has held, on a real queue. None may fail inside Belfry, and each answer is well-formed. */
public final class Calls {
    public static final String ARN = "arn:aws:sns:us-east-1:000000000000:jobs";

    private static final AwsRoutes ROUTES =
            new AwsRoutes(SharedMember.TOPICS, SharedMember.BUCKETS, AllRightsKey.ALL, SharedMember.ACCOUNTS);
    private static final Spools SPOOLS = new Spools(16 << 20, 0);

    /** The status and the body of an answer. */
    public record Reply(int status, String body) {}

    private Calls() {}

    /** Makes the topic {@code jobs} and the bucket {@code ports}. */
    public static void prepare() {
        join(SharedMember.TOPICS.create("jobs", Map.of()));
        join(SharedMember.BUCKETS.name("ports", CONFIGURATION, DataPath.of("ports")));
    }

    public static Reply bucket(String method, byte[] body) throws Exception {
        return call(new RequestTarget(Dialect.S3, method, "http://localhost", "/ports", "notification", ""), body);
    }

    public static Reply post(Dialect dialect, String action, byte[] body) throws Exception {
        return call(new RequestTarget(dialect, "POST", "http://localhost", "/", null, "AmazonSQS." + action), body);
    }

    private static Reply call(RequestTarget target, byte[] body) throws Exception {
        Answer answer;
        try {
            AwsRoutes.Started started = ROUTES.start(target, AllRightsKey.KEY, body, true, () -> true);
            CompletableFuture<ActionResult> result = started.result().toCompletableFuture();
            if (started.isPoll()) {
                result = result.completeOnTimeout(ActionResult.NONE, 100, TimeUnit.MILLISECONDS);
            }
            answer = target.dialect()
                    .success(started.status(), started.action(), join(result), ROUTES.openSpool(SPOOLS));
        } catch (RuntimeException e) {
            if (AwsFault.of(e).problem() == AwsError.INTERNAL) {
                throw e;
            }
            answer = target.dialect().failure(AwsFault.of(e), ROUTES.openSpool(SPOOLS));
        }
        String text = UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(answer.body().readAll()))
                .toString();
        if (target.dialect() == Dialect.SQS_JSON) {
            assertTrue(Json.parse(text) instanceof Map);
        } else if (!text.isEmpty()) {
            XMLStreamReader xml = XMLInputFactory.newDefaultFactory().createXMLStreamReader(new StringReader(text));
            while (xml.hasNext()) {
                xml.next();
            }
        }
        return new Reply(answer.status(), text);
    }
}
