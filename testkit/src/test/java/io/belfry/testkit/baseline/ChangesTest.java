package io.belfry.testkit.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that the baseline check can fail, on a small API that is compiled before and after its changes. */
class ChangesTest {
    private static final String BEFORE = """
            @ProviderType public interface Service { void call(); java.util.List<String> names(); }
            @ConsumerType public interface Callback { void on(); }
            public record Point(int x) {}
            public enum Colour { RED }
            public static class Open { public void run() {} }
            public abstract static class Contract { protected abstract void make(); }
            """;
    private static final String GROWN = """
            @ProviderType public interface Service { void call(); java.util.List<String> names(); void more(); }
            @ConsumerType public interface Callback { void on(); default void also() {} }
            public record Point(int x) { public int twice() { return 2 * x; } }
            public enum Colour { RED, GREEN }
            public static class Open { public void run() {} @Override public String toString() { return ""; } }
            public abstract static class Contract { protected abstract void make(); }
            public interface Fresh { void any(); }
            """;
    private static final String BROKEN = """
            @ProviderType public interface Service { java.util.Set<String> names(); }
            @ConsumerType public interface Callback { void on(); void also(); }
            public record Point(int x, int y) {}
            public enum Colour { GREEN }
            public static final class Open { public void run() {} }
            public abstract static class Contract { protected abstract void make(); protected abstract void mend(); }
            """;

    @TempDir
    static Path folder;

    private static Signatures baseline;
    private static Path grown;
    private static Path broken;

    @BeforeAll
    static void compileAll() throws Exception {
        baseline = Signatures.parse(
                Signatures.of(compile(BEFORE), "p;version=1.0.0").text());
        grown = compile(GROWN);
        broken = compile(BROKEN);
    }

    @Test
    void additionsThatUsersNeedNotImplementAreNoBreak() throws Exception {
        assertThat(changesTo(grown, "1.0.0").breaks()).isEmpty();
    }

    @Test
    void aPackageThatHasGrownNeedsANewMinorVersion() throws Exception {
        assertThat(changesTo(grown, "1.0.1").grownWithoutANewVersion()).containsExactly("p");
        assertThat(changesTo(grown, "1.1.0").grownWithoutANewVersion()).isEmpty();
    }

    @Test
    void eachKindOfBreakIsNamed() throws Exception {
        assertThat(changesTo(broken, "1.1.0").breaks())
                .contains(
                        "interface p.Api$Service: method call() was removed",
                        "interface p.Api$Service: method names(): return java.util.List was removed",
                        "interface p.Api$Callback: method also() was added",
                        "class p.Api$Point: method <init>(int) was removed",
                        "enum p.Api$Colour: field RED was removed",
                        "class p.Api$Open: access final was added",
                        "class p.Api$Contract: method mend() was added");
    }

    @Test
    void aNewMajorVersionMayBreak() throws Exception {
        assertThat(changesTo(broken, "2.0.0").breaks()).isEmpty();
    }

    @Test
    void aPackageThatHasGoneIsABreak() throws Exception {
        assertThat(new Changes(baseline, Signatures.parse("")).breaks()).containsExactly("package p was removed");
    }

    private static Changes changesTo(Path classes, String version) throws Exception {
        return new Changes(baseline, Signatures.of(classes, "p;version=" + version));
    }

    private static Path compile(String types) throws Exception {
        Path classes = Files.createTempDirectory(folder, null);
        Path source = Files.writeString(
                Files.createTempDirectory(folder, null).resolve("Api.java"),
                "package p; import org.osgi.annotation.versioning.*; public final class Api {" + types + "}");
        String[] arguments = {"-proc:none", "--release", "17", "-d", classes.toString(), source.toString()};
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
        return classes;
    }
}
