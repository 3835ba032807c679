package io.belfry.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.belfry.cluster.KarafNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One of AWS's own clients. All take and give the JSON of AWS's service models, so that one scenario fits each. */
interface StockClient extends AutoCloseable {
    /** Writes ASCII, which a command line carries in any locale. */
    ObjectMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    /** Gives the result, or {@code {"Error": code}}. */
    JsonNode call(KarafNode node, String service, String action, JsonNode parameters) throws IOException;

    @Override
    default void close() throws IOException {}

    static StockClient cli() {
        return (node, service, action, parameters) -> {
            Programs.Outcome outcome = Programs.run(Programs.command(
                    node,
                    Programs.CLI,
                    "--endpoint-url=" + node.http().endpoint(),
                    "--output=json",
                    service,
                    words(action, "-"),
                    "--cli-input-json",
                    JSON.writeValueAsString(parameters)));
            if (outcome.exit() == 0) {
                return JSON.readTree(outcome.out());
            }
            Matcher error = Pattern.compile("An error occurred \\((.+?)\\)").matcher(outcome.err());
            assertThat(error.find()).as(outcome.err()).isTrue();
            return JSON.createObjectNode().put("Error", error.group(1));
        };
    }

    /** One process serves all calls. */
    static StockClient boto3(KarafNode any) throws IOException {
        Process python = Programs.command(any, Programs.PYTHON, "-u", "-c", """
                        import boto3, botocore, functools, json, sys
                        client = functools.cache(lambda service, endpoint: boto3.client(service, endpoint_url=endpoint))
                        for line in sys.stdin:
                            endpoint, service, action, parameters = json.loads(line)
                            try:
                                print(json.dumps(getattr(client(service, endpoint), action)(**parameters)))
                            except botocore.exceptions.ClientError as e:
                                print(json.dumps({"Error": e.response["Error"]["Code"]}))
                        """)
                .redirectErrorStream(true)
                .start();
        Writer calls = python.outputWriter(UTF_8);
        BufferedReader results = python.inputReader(UTF_8);
        return new StockClient() {
            @Override
            public JsonNode call(KarafNode node, String service, String action, JsonNode parameters)
                    throws IOException {
                calls.write(JSON.writeValueAsString(
                                List.of(node.http().endpoint(), service, words(action, "_"), parameters))
                        + "\n");
                calls.flush();
                String line = String.valueOf(results.readLine());
                if (!line.startsWith("{")) {
                    calls.close();
                    throw new AssertionError(line + "\n" + results.lines().collect(Collectors.joining("\n")));
                }
                return JSON.readTree(line);
            }

            @Override
            public void close() {
                python.destroy();
            }
        };
    }

    private static String words(String action, String between) {
        return action.replaceAll("(?<=.)(?=[A-Z])", between).toLowerCase(Locale.ROOT);
    }
}
