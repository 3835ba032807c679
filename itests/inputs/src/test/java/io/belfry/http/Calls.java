package io.belfry.http;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.data.DataPath;
import io.belfry.http.access.Keys;
import io.belfry.http.spool.Spools;
import io.belfry.http.wire.Answer;
import io.belfry.http.wire.Dialect;
import io.belfry.http.wire.Fault;
import io.belfry.http.wire.Problem;
import io.belfry.http.wire.Result;
import io.belfry.inputs.Node;
import io.belfry.model.internal.Json;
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

    private static final Routes ROUTES = new Routes(Node.TOPICS, Node.BUCKETS, Keys.ALL, Node.ACCOUNTS);
    private static final Spools SPOOLS = new Spools(16 << 20, 0);

    /** The status and the body of an answer. */
    public record Reply(int status, String body) {}

    private Calls() {}

    /** Makes the topic {@code jobs} and the bucket {@code ports}. */
    public static void prepare() {
        join(Node.TOPICS.create("jobs", Map.of()));
        join(Node.BUCKETS.name("ports", CONFIGURATION, DataPath.of("ports")));
    }

    public static Reply bucket(String method, byte[] body) throws Exception {
        return call(new Target(Dialect.S3, method, "http://localhost", "/ports", "notification", ""), body);
    }

    public static Reply post(Dialect dialect, String action, byte[] body) throws Exception {
        return call(new Target(dialect, "POST", "http://localhost", "/", null, "AmazonSQS." + action), body);
    }

    private static Reply call(Target target, byte[] body) throws Exception {
        Answer answer;
        try {
            Routes.Started started = ROUTES.start(target, Keys.KEY, body, true);
            CompletableFuture<Result> result = started.result().toCompletableFuture();
            if (started.isPoll()) {
                result = result.completeOnTimeout(Result.NONE, 100, TimeUnit.MILLISECONDS);
            }
            answer = target.dialect()
                    .success(started.status(), started.action(), join(result), SPOOLS.open(ROUTES.memory()));
        } catch (RuntimeException e) {
            if (Fault.of(e).problem() == Problem.INTERNAL) {
                throw e;
            }
            answer = target.dialect().failure(Fault.of(e), SPOOLS.open(ROUTES.memory()));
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
