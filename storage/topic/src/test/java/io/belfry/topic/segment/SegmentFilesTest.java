package io.belfry.topic.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SegmentFilesTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void aBacklogOfManyPartsKeepsFewFilesOpen(@TempDir Path folder) throws IOException {
        var disk = new SegmentFiles(() -> 1);
        disk.open(folder);
        List<Segment> parts = IntStream.range(0, 20)
                .mapToObj(first -> new Segment(1, first, 0))
                .toList();
        for (Segment part : parts) {
            disk.create(part);
            disk.append(part, new byte[] {(byte) part.first});
        }
        disk.flush();

        for (Segment part : parts) {
            assertThat(disk.read(part, 0, 1)).containsExactly((byte) part.first);
        }

        assertThat(openIn(folder.toRealPath())).isEqualTo(3);
        disk.close();
    }

    private static long openIn(Path folder) throws IOException {
        try (Stream<Path> handles = Files.list(Path.of("/proc/self/fd"))) {
            return handles.filter(handle -> leadsInto(handle, folder)).count();
        }
    }

    private static boolean leadsInto(Path handle, Path folder) {
        try {
            return Files.readSymbolicLink(handle).startsWith(folder);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
