package io.belfry.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.log.internal.StateMachine;
import java.io.DataInput;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A state machine that keeps every command as a word, and answers with how many it has. */
final class WordsMachine implements StateMachine {
    final List<String> words = new CopyOnWriteArrayList<>();

    /** Runs before a snapshot is read. */
    Runnable onRestore = () -> {};

    @Override
    public byte[] apply(byte[] command) {
        words.add(new String(command, UTF_8));
        return Integer.toString(words.size()).getBytes(UTF_8);
    }

    @Override
    public Image capture() {
        List<String> all = List.copyOf(words);
        return out -> {
            out.writeInt(all.size());
            for (String word : all) {
                out.writeUTF(word);
            }
        };
    }

    @Override
    public void restore(DataInput in) throws IOException {
        onRestore.run();
        reset();
        for (int left = in.readInt(); left > 0; left--) {
            words.add(in.readUTF());
        }
    }

    @Override
    public void reset() {
        words.clear();
    }
}
