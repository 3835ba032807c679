package io.belfry.faults.rig;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.Folders;
import io.belfry.model.internal.Words;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A bug that is compiled into one trial's copy of Belfry, to show that the trial notices. */
public enum PlantedBug {
    /** The log is written and acknowledged, but not synced. */
    EARLY_ACK(
            "log",
            "ratis/RatisTuning",
            "RaftServerConfigKeys.Log.setPurgeGap(properties, 1);",
            "$0 RaftServerConfigKeys.Log.setUnsafeFlushEnabled(properties, true);",
            "power-cut",
            "Lost commit|Deleted and listed|Leased twice|Unbalanced: (Pushed to|Deleted from)"),
    /** A read is answered from the local replica. */
    STALE_READ(
            "tree",
            "DataClient",
            "return broker.latest().thenApply(DataSnapshot.class::cast);",
            "return java.util.concurrent.CompletableFuture.supplyAsync(broker::local, Runnable::run);",
            "partition",
            "Not linearizable"),
    /** A lease lasts a tenth of its time. */
    SHORT_LEASE(
            "topic",
            "state/Receive",
            "state.now(), millis));",
            "state.now(), millis / 10));",
            "freeze",
            "Leased twice"),
    /** The log's time follows the wall clock. */
    WALL_CLOCK(
            "log",
            "internal/LeaderTime",
            "Math.floorDiv(clock.nanoTime(), 1_000_000)",
            "clock.currentTimeMillis()",
            "clock-jump",
            "Expired or dropped|Leased twice"),
    /** A batch that is sent again is applied again. */
    FORGOTTEN_RETRY(
            "log",
            "proposal/ClientSessions",
            "batch.sequence() <= last.sequence()",
            "batch.sequence() < last.sequence()",
            "one-way,freeze,flapping,packet-loss",
            "Applied twice|Appended twice"),
    /** A data listener is kept after its bundle has gone. */
    KEPT_LISTENER(
            "tree",
            "DataClient",
            "registrations.add(registration);",
            "$0 Runtime.getRuntime().addShutdownHook(new Thread(request::hashCode));",
            "",
            "Not flat: Class loaders");

    private final String module;
    private final String type;
    private final String sound;
    private final String broken;
    private final String faults;
    private final Pattern verdict;

    PlantedBug(String module, String type, String sound, String broken, String faults, String verdict) {
        this.module = module;
        this.type = type;
        this.sound = sound;
        this.broken = broken;
        this.faults = faults;
        this.verdict = Pattern.compile(verdict);
    }

    public String word() {
        return Words.of(this);
    }

    /** The faults that expose this bug, as {@code --faults} takes them. */
    public String faults() {
        return faults;
    }

    /** Whether it takes a soak to bring it out, and no fault. */
    public boolean isLeak() {
        return faults.isEmpty();
    }

    /** Whether a checker's finding is one that this bug is expected to cause. */
    public boolean explains(String sentence) {
        return verdict.matcher(sentence).find();
    }

    /** The changed source. */
    public String source(Path checkout) throws IOException {
        Path file = checkout.resolve("storage/" + module + "/src/main/java/io/belfry/" + module + "/" + type + ".java");
        String source = Files.readString(file);
        if (!source.contains(sound) || source.indexOf(sound) != source.lastIndexOf(sound)) {
            throw new ClusterException("To plant " + word() + ", " + file + " must have this once: " + sound);
        }
        return source.replace(sound, broken.replace("$0", sound));
    }

    void into(Path distribution, Setup setup) throws IOException {
        Path work = setup.cluster().resolve("planted");
        Path classes = Files.createDirectories(work.resolve("classes"));
        Path source = Files.writeString(work.resolve(Path.of(type + ".java").getFileName()), source(setup.checkout()));
        List<Path> path = new ArrayList<>(files(distribution.resolve("system/io/belfry"), ".jar"));
        path.addAll(files(distribution.resolve("system/org/ops4j/pax/logging/pax-logging-api"), ".jar"));
        // For the nullness annotations, which no bundle carries.
        path.addAll(files(setup.checkout().resolve("itests/faults/target/lib"), ".jar"));
        Path bundle = files(
                        distribution.resolve("system/io/belfry/belfry-" + (module.equals("log") ? "log" : "node")),
                        ".jar")
                .get(0);
        try (FileSystem jar = FileSystems.newFileSystem(bundle)) {
            for (Path nested : files(jar.getPath("/"), ".jar")) {
                path.add(Files.copy(nested, work.resolve(String.valueOf(nested.getFileName()))));
            }
            compile(source, path, classes);
            for (Path made : files(classes, ".class")) {
                Files.copy(made, jar.getPath(classes.relativize(made).toString()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        Folders.delete(work);
    }

    private void compile(Path source, List<Path> path, Path classes) {
        String classPath = String.join(
                File.pathSeparator, path.stream().map(Path::toString).toList());
        String[] arguments = {"-proc:none", "-nowarn", "-cp", classPath, "-d", classes.toString(), source.toString()};
        var messages = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments) != 0) {
            throw new ClusterException(word() + " does not compile: " + messages.toString(StandardCharsets.UTF_8));
        }
    }

    private static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }
}
