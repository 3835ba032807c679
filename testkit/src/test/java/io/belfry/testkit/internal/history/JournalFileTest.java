package io.belfry.testkit.internal.history;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalFileTest {
    @TempDir
    Path folder;

    @Test
    void factsOfSeveralClientsComeBackInOrderWhateverTheirText() {
        List<Fact> facts = List.of(
                new RunFact.Surprise("a\ttab, a\nline, 100% + é = ∞"),
                new DataFact.Commit(7, Map.of("a=b,c", -1L), List.of("x,y", "z"), List.of()),
                new Fact.Undone(7, CallOutcome.UNKNOWN, ""),
                new RunFact.Rested());
        List<Journal> clients = List.of(new JournalFile(folder, "node-1.5", 1), new JournalFile(folder, "node-2.5", 2));
        for (int i = 0; i < facts.size(); i++) {
            clients.get(i % 2).note(facts.get(i));
        }

        List<HistoryLine<?>> lines = new JournalFolder(folder).all();

        assertThat(lines).<Fact>map(HistoryLine::fact).isEqualTo(facts);
        assertThat(lines).map(HistoryLine::host).containsExactly("node-1", "node-2", "node-1", "node-2");
    }

    @Test
    void halfALineCountsOnlyOnceItIsWhole() throws IOException {
        Path file = Files.writeString(folder.resolve("node-1.5.log"), "1\tDone\t4\n2\tDone\t5");
        JournalFolder journals = new JournalFolder(folder);
        assertThat(journals.all()).<Fact>map(HistoryLine::fact).containsExactly(new Fact.Done(4));

        Files.writeString(file, "6\n", APPEND);

        assertThat(journals.all()).<Fact>map(HistoryLine::fact).containsExactly(new Fact.Done(4), new Fact.Done(56));
    }

    @Test
    void aBodyGivesItsMessageOnlyWhileItIsIntact() {
        String body = TestTopic.JOBS.body(123_456_789);

        assertThat(TestTopic.JOBS.messageIn("{\"body\":\"" + body + "\"}")).hasValue(123_456_789);
        assertThat(TestTopic.JOBS.messageIn(body.replace("456", "457"))).isEmpty();
        assertThat(TestTopic.HOOKS.messageIn(body)).isEmpty();
    }
}
