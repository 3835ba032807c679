package io.belfry.impl.sealing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import io.belfry.runtime.internal.Counters;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.ProxySession;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/**
 * Sealed messages. Two members greet and one seals two frames; each piece of an input then picks one of those messages by
 * its first byte, and flips its bits by the rest. Only what was sealed is believed, once and in order.
 */
public final class SealTarget implements FuzzTarget {
    private static final List<SecretKey> SECRETS = List.of(new SecretKeySpec(new byte[32], "HmacSHA256"));

    private static final class Tape implements ProxySession {
        final List<byte[]> messages = new ArrayList<>();

        @Override
        public int maxFrameBytes() {
            return 4096;
        }

        @Override
        public void send(String member, byte[] frame) {
            messages.add(frame);
        }

        @Override
        public void update(ClusterPlan plan) {}

        @Override
        public void close() {}
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(Pieces.pack(List.of(new byte[] {0}, new byte[] {2}, new byte[] {3}, new byte[] {4, 0, 0})));
    }

    @Override
    public boolean accepts(byte[] input) {
        var sender = new PeerSeals(new Direction("belfry", "a", "b", SECRETS), new Counters(), () -> {});
        var receiver = new PeerSeals(new Direction("belfry", "b", "a", SECRETS), new Counters(), () -> {});
        var there = new Tape();
        var back = new Tape();
        sender.tend(there, true);
        there.messages.forEach(receiver::receive);
        receiver.tend(back, false);
        back.messages.forEach(sender::receive);
        sender.tend(there, false);
        sender.send(there, new byte[] {1});
        sender.send(there, new byte[] {2});
        List<byte[]> real =
                Stream.concat(there.messages.stream(), back.messages.stream()).toList();

        int last = 0;
        for (byte[] piece : Pieces.of(input)) {
            byte[] original = real.get(piece.length == 0 ? 0 : Math.floorMod(piece[0], real.size()));
            // One with the top bit set is also cut to its own length.
            int length =
                    piece.length > 0 && piece[0] < 0 ? piece.length - 1 : Math.max(original.length, piece.length - 1);
            byte[] message = Arrays.copyOf(original, length);
            for (int i = 1; i < piece.length; i++) {
                message[i - 1] ^= piece[i];
            }
            byte[] frame = receiver.receive(message);
            receiver.tend(new Tape(), false);
            if (frame != null) {
                assertTrue(there.messages.stream().anyMatch(sent -> Arrays.equals(sent, message)));
                assertTrue(frame.length == 1 && frame[0] > last);
                last = frame[0];
            }
        }
        return last == 2;
    }

    @Override
    public long allowance(int bytes) {
        return (1 << 20) + 16_384L * bytes;
    }
}
