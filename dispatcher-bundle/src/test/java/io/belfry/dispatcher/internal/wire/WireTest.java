package io.belfry.dispatcher.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
    private static final long ROUTE = FrameHeader.route("belfry", "node-1", "node-2");
    private static final FrameHeader HEADER = new FrameHeader(ROUTE, -1, 2, 3, 4096, new Ack(8192, 5, 7), 9, true);

    @Test
    void versionOneOfAFrameIsTheseBytes() {
        byte[] frame = HEADER.encode(new FrameWriter().text("hi"));

        assertThat(HexFormat.of().formatHex(frame))
                .isEqualTo("be1f01" + "af8d2867fa61372b" + "ffffffffffffffff" + "0000000000000002" + "0000000000000003"
                        + "8020" + "80400507" + "0901" + "026869" + "3117a57f");
        FrameReader in = FrameHeader.open(frame);
        assertThat(FrameHeader.read(in, ROUTE)).isEqualTo(HEADER);
        assertThat(in.text()).isEqualTo("hi");
    }

    @Test
    void everyFlippedBitAndEveryCutIsNoticed() {
        byte[] frame = HEADER.encode(new FrameWriter().text("some text"));

        for (int bit = 0; bit < 8 * frame.length; bit++) {
            byte[] flipped = frame.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            byte[] cut = Arrays.copyOf(frame, bit / 8);
            assertThatThrownBy(() -> FrameHeader.read(FrameHeader.open(flipped), ROUTE))
                    .isInstanceOf(WireException.class);
            assertThatThrownBy(() -> FrameHeader.read(FrameHeader.open(cut), ROUTE))
                    .isInstanceOf(WireException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 7, 64, 1000, 65_536})
    void messagesOfAnySizeSurviveFramesOfAnySize(int frameBytes) {
        List<String> messages = messages(new Random(frameBytes));
        List<String> read = new ArrayList<>();
        var unpacker = new Unpacker(message -> read.add(message.text()));

        for (byte[] body : pack(messages, frameBytes)) {
            assertThat(body.length).isLessThanOrEqualTo(frameBytes);
            unpacker.read(new FrameReader(body));
        }

        assertThat(read).isEqualTo(messages);
    }

    @Test
    void messagesThatResembleTheLastTakeFewBytesAndAnyOthersNoMoreThanTheirOwn() {
        var random = new Random(2);
        List<String> alike = IntStream.range(0, 500)
                .mapToObj(number -> "name".repeat(40) + number + "x".repeat(random.nextInt(9)))
                .toList();
        List<String> unlike = IntStream.range(0, 500)
                .mapToObj(number -> new BigInteger(800 + random.nextInt(50), random).toString(36))
                .toList();
        List<String> read = new ArrayList<>();
        var unpacker = new Unpacker(message -> read.add(message.text()));

        List<byte[]> few = pack(alike, 4096);
        List<byte[]> many = pack(unlike, 4096);
        Stream.concat(few.stream(), many.stream()).forEach(body -> unpacker.read(new FrameReader(body)));

        assertThat(read)
                .isEqualTo(Stream.concat(alike.stream(), unlike.stream()).toList());
        assertThat(few.stream().mapToInt(body -> body.length).sum()).isLessThan(500 * 40);
        assertThat(many.stream().mapToInt(body -> body.length).sum())
                .isLessThan(String.join("", unlike).length() + 500 * 5);
    }

    @Test
    void lostFramesCostWholeMessagesAndNeverSpliceTwo() {
        var random = new Random(1);
        List<String> messages = messages(random);
        List<String> read = new ArrayList<>();
        var unpacker = new Unpacker(message -> read.add(message.text()));

        for (byte[] body : pack(messages, 500)) {
            if (random.nextInt(5) == 0) {
                unpacker.skipGap();
            } else {
                unpacker.read(new FrameReader(body));
            }
        }

        assertThat(read).hasSizeBetween(20, messages.size() - 20);
        assertThat(messages).containsSubsequence(read);
    }

    private static List<String> messages(Random random) {
        return IntStream.range(0, 200)
                .mapToObj(number -> (number + ";").repeat(1 + random.nextInt(1 << random.nextInt(11))))
                .toList();
    }

    private static List<byte[]> pack(List<String> messages, int frameBytes) {
        Iterator<String> waiting = messages.iterator();
        var packer = new Packer(
                message -> waiting.hasNext() && message.text(waiting.next()).size() > 0);
        List<byte[]> bodies = new ArrayList<>();
        while (waiting.hasNext() || packer.isMidMessage()) {
            var body = new FrameWriter();
            packer.fill(body, frameBytes);
            bodies.add(body.toByteArray());
        }
        return bodies;
    }
}
