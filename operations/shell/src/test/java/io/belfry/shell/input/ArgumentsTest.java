package io.belfry.shell.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.api.Selectors;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.Text;
import io.belfry.model.internal.Words;
import io.belfry.shell.TestConsole;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.api.console.Session;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
    @TempDir
    Path folder;

    private TestConsole console;

    /** Prints what its arguments were read as. */
    @Service
    @Command(scope = "test", name = "read")
    public static final class Read implements Action {
        @Reference
        Session session;

        @Argument(index = 0)
        Object type;

        @Argument(index = 1)
        Object json;

        @Override
        public Object execute() throws IOException {
            var notification = new CommandArguments(session.currentDir()).notification(type, json);
            System.out.println(notification.eventType() + " " + Text.json(notification.payload()));
            return null;
        }
    }

    @BeforeEach
    void openConsole() {
        console = new TestConsole(folder).with(List.of(Read.class));
    }

    @AfterEach
    void closeConsole() {
        console.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{\"a\":1,\"b\":[true,null]}",
                "{\"a\":\"$x * \\\" \\\\ {b}\"}",
                "{\"n\":12345678901234567890.10}"
            })
    void quotedJsonArrivesAsItWasTyped(String json) throws Exception {
        assertThat(console.run("test:read m:t '" + json + "'")).isEqualTo("m:t " + json);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":1}",
                "{\"a\":1,\"b\":2}",
                "{ \"a\": 1 }",
                "{\"a\":{\"b\":\"c\"}}",
                "[1,2]",
                "\"{\"a\":1}\""
            })
    void unquotedJsonIsRecognised(String json) {
        assertThatThrownBy(() -> console.run("test:read t " + json))
                .hasMessageContaining("not quoted")
                .hasMessageContaining("single quotes");
    }

    @Test
    void aTypeThatTheShellExpandedIsRecognised() {
        assertThatThrownBy(() -> console.run("test:read link.{up,down} '{}'"))
                .hasMessageContaining("The shell expanded TYPE");
    }

    @Test
    void aPayloadMustBeAnObject() {
        assertThatThrownBy(() -> console.run("test:read t '[1]'")).hasMessageContaining("must be a JSON object");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,false", "UTF-16LE,true", "UTF-16BE,false", "UTF-16BE,true"})
    void aJsonFileIsReadInAnyEncoding(Charset charset, boolean bom) throws Exception {
        Files.writeString(folder.resolve("p.json"), (bom ? "\uFEFF" : "") + "{\r\n\"a\": \"Zürich\"}\r\n", charset);

        assertThat(Json.parse(console.run("test:read t @p.json").substring(2))).isEqualTo(Map.of("a", "Zürich"));
    }

    @Test
    void aJsonFileThatIsMissingOrMalformedIsNamed() throws IOException {
        Files.writeString(folder.resolve("bad.json"), "{\"a\":");

        assertThatThrownBy(() -> console.run("test:read t @none.json")).hasMessageContaining("none.json: no such file");
        assertThatThrownBy(() -> console.run("test:read t @bad.json")).hasMessageContaining("bad.json is refused");
    }

    @Test
    void wordsTakeAnyLetterCaseAndAWrongOneListsTheRightOnes() {
        assertThat(Words.parse(Guarantee.class, "--guarantee", "At-Least-ONCE")).isEqualTo(Guarantee.AT_LEAST_ONCE);
        assertThat(Selectors.parse("Round_Robin")).isEqualTo(Selectors.roundRobin());
        assertThat(Selectors.parse("BY_KEY:/node_id")).hasToString("by-key:/node_id");
        assertThatThrownBy(() -> Words.parse(Priority.class, "--priority", "urgent"))
                .hasMessage("--priority cannot be \"urgent\". Use one of high, normal, low.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "ten", "1.5", "2147483648", ""})
    void aCountIsAPositiveWholeNumber(String digits) {
        assertThatThrownBy(() -> Words.positive("--count", digits)).hasMessageContaining("Use a whole number from 1");
    }
}
