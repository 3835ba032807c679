package io.belfry.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.cluster.KarafNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks into a node's JVM from outside, with the JDK's own tool. */
final class JvmInspector {
    private JvmInspector() {}

    /** The bytes that survive a full collection. */
    static long liveBytes(KarafNode node) throws IOException {
        Matcher total = Pattern.compile("Total +\\d+ +(\\d+)").matcher(jcmd(node, "GC.class_histogram"));
        assertThat(total.find()).isTrue();
        return Long.parseLong(total.group(1));
    }

    /** How many class loaders hold a class of this name, after a full collection. */
    static long loadersOf(KarafNode node, String className) throws IOException {
        jcmd(node, "GC.run");
        return jcmd(node, "VM.class_hierarchy " + className)
                .lines()
                .filter(line -> line.contains(className + "/"))
                .count();
    }

    private static String jcmd(KarafNode node, String command) throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process process = new ProcessBuilder(jcmd.toString(), Long.toString(node.pid()), command)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
