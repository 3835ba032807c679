package io.belfry.shell.listening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.Priority;
import io.belfry.model.internal.Json;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class OutletsTest {
    private static final String LONG = "x".repeat(200_000);

    @TempDir
    Path folder;

    private record Heard(String id, Map<String, Object> payload) implements Event<JsonNotification> {
        Heard(String id, String text) {
            this(id, Map.of("text", text));
        }

        @Override
        public JsonNotification notification() {
            return JsonNotification.of(eventType(), payload);
        }

        @Override
        public String eventType() {
            return "t";
        }

        @Override
        public String publisherId() {
            return "p";
        }

        @Override
        public Priority priority() {
            return Priority.NORMAL;
        }

        @Override
        public Guarantee guarantee() {
            return Guarantee.AT_MOST_ONCE;
        }

        @Override
        public Map<String, Object> context() {
            return Map.of();
        }

        @Override
        public Map<String, Object> metadata() {
            return Map.of();
        }
    }

    @Test
    void aLineIsInTheFileWhenTheListenerReturnsAndATornOneDoesNotSpoilIt() throws IOException {
        Path out = Files.writeString(folder.resolve("out"), "{\"id\":\"to");

        try (LineFile file = LineFile.open(out, List.of())) {
            file.onEvent(new Heard("1", "a"));

            assertThat(Files.readAllLines(out))
                    .hasSize(2)
                    .last()
                    .matches(line -> idOf(line).equals("1"));
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void twoWritersOfAPipeKeepLongLinesWhole() throws Exception {
        Path pipe = pipe();
        try (LineFile a = LineFile.open(pipe, List.of());
                LineFile b = LineFile.open(pipe, List.of(a));
                BufferedReader reader = Files.newBufferedReader(pipe)) {
            Map.of("a", a, "b", b)
                    .forEach((name, file) -> new Thread(() ->
                                    IntStream.range(0, 20).forEach(i -> file.onEvent(new Heard(name + i, LONG))))
                            .start());

            assertThat(reader.lines().limit(40).map(OutletsTest::idOf).distinct())
                    .hasSize(40);
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aPipeGetsTheLineThatAFileGetsWhereverItsPiecesEnd() throws Exception {
        var random = new Random(1);
        List<String> parts = List.of("x", "\uD83D\uDD14", "\uD83D", "\uDD14", "\u2028", "\u009b", "\n", "\"");
        Heard event = new Heard(
                "1", random.ints(200_000, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining()));
        Path pipe = pipe();
        Path regular = folder.resolve("regular");
        try (LineFile piped = LineFile.open(pipe, List.of());
                LineFile file = LineFile.open(regular, List.of());
                BufferedReader reader = Files.newBufferedReader(pipe)) {
            file.onEvent(event);
            new Thread(() -> piped.onEvent(event)).start();

            assertThat(reader.readLine() + "\n").isEqualTo(Files.readString(regular));
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aLineIsMadeNoFasterThanItsPipeIsRead() throws Exception {
        var made = new AtomicInteger();
        List<String> items = new AbstractList<>() {
            @Override
            public String get(int index) {
                made.incrementAndGet();
                return "x".repeat(1000);
            }

            @Override
            public int size() {
                return 20_000;
            }
        };
        Path pipe = pipe();
        try (LineFile file = LineFile.open(pipe, List.of());
                BufferedReader reader = Files.newBufferedReader(pipe)) {
            new Thread(() -> file.onEvent(new Heard("1", Map.of("items", items)))).start();

            assertThat(reader.read()).isEqualTo('{');
            assertThat(made).as("no more than a pipe of 1 MiB holds").hasValueLessThan(1100);
            assertThat(idOf("{" + reader.readLine())).isEqualTo("1");
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void closingEndsAWriteToAPipeThatNobodyReads() throws Exception {
        Path pipe = pipe();
        LineFile file = LineFile.open(pipe, List.of());
        var writes = new FutureTask<>(
                () -> Stream.generate(() -> new Heard("1", LONG)).forEach(file::onEvent), null);
        new Thread(writes).start();
        try (var reader = Files.newInputStream(pipe)) {
            assertThat(reader.read()).isEqualTo('{');
        }

        file.close();

        assertThatThrownBy(writes::get).hasCauseInstanceOf(UncheckedIOException.class);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aLineIsConfirmedOnlyOnceItHasBeenReadFromThePipe() throws Exception {
        Path pipe = pipe();
        LineFile file = LineFile.open(pipe, List.of());
        var read = new FutureTask<>(() -> file.append(Map.of("id", "1")), null);
        var unread = new FutureTask<>(() -> file.append(Map.of("id", "2")), null);

        try (var reader = new FileInputStream(pipe.toFile())) {
            new Thread(read).start();
            assertThat(reader.read(new byte[100])).isPositive();
            read.get();
            new Thread(unread).start();
            assertThat(reader.read()).isEqualTo('{');
            file.close();
        }

        assertThatThrownBy(unread::get).hasCauseInstanceOf(UncheckedIOException.class);
    }

    @Test
    void anAbandonedFileIsRemovedOnlyIfItIsNew() throws IOException {
        Path old = Files.createFile(folder.resolve("old"));

        LineFile.open(old, List.of()).abandon(List.of());
        LineFile.open(folder.resolve("new"), List.of()).abandon(List.of());

        assertThat(folder.toFile().list()).containsExactly("old");
    }

    @Test
    void aTailThatIsNotReadNeverBlocksAndAccountsForEveryEvent() {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        Tail tail = new Tail();
        IntStream.range(0, 100).forEach(i -> tail.onEvent(new Heard("e" + i, LONG)));
        tail.onMissed(5);
        tail.close();

        assertThatThrownBy(() -> tail.print(new PrintStream(out), new PrintStream(err), Long.MAX_VALUE))
                .hasMessageContaining("unsubscribed");

        long printed = out.toString(StandardCharsets.UTF_8).lines().count();
        assertThat(printed).isBetween(1L, 99L);
        assertThat(err.toString(StandardCharsets.UTF_8).lines())
                .containsExactly("Missed " + (105 - printed) + " events.");
    }

    @Test
    void anInterruptEndsATailQuietly() throws Exception {
        var err = new ByteArrayOutputStream();
        var printing = new FutureTask<>(() -> new Tail().print(System.out, new PrintStream(err), 1), "ended");
        Thread console = new Thread(printing);
        console.start();

        console.interrupt();

        assertThat(printing.get()).isEqualTo("ended");
        assertThat(err.size()).isZero();
    }

    private Path pipe() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        return pipe;
    }

    private static Object idOf(String line) {
        return ((Map<?, ?>) Json.parse(line)).get("id");
    }
}
