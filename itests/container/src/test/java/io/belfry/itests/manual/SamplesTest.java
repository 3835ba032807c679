package io.belfry.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sample with imports is a whole file. Any other is declarations or statements within {@link SampleContext}. */
class SamplesTest {
    private static final String IMPORTS = """
            import static io.belfry.api.data.LogicalDatastoreType.*;
            import static org.assertj.core.api.Assertions.assertThat;
            import io.belfry.api.*;
            import io.belfry.api.admin.*;
            import io.belfry.api.data.*;
            import io.belfry.api.queue.*;
            import io.belfry.provider.amqp.AmqpPubSubProxy;
            import io.belfry.spi.*;
            import io.belfry.testkit.*;
            import java.io.IOException;
            import java.time.Duration;
            import java.util.List;
            import java.util.Map;
            import java.util.Optional;
            import java.util.concurrent.*;
            import org.junit.jupiter.api.Test;
            import org.osgi.service.component.annotations.*;
            """;

    @Test
    void everyJavaSampleCompiles(@TempDir Path folder) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (ManualPage page : ManualPage.all()) {
            for (String sample : page.samplesIn("java")) {
                String name = "Sample" + sources.size();
                String type = isWholeFile(sample) ? sample.replaceFirst("(?s).*?class (\\w+).*", "$1") : name;
                Path home = Files.createDirectories(folder.resolve(page.toString()));
                sources.add(Files.writeString(home.resolve(type + ".java"), fileOf(sample, name)));
            }
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var messages = new StringWriter();
        List<String> options = List.of("-proc:none", "-source", "17", "-d", folder.toString());

        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            boolean compiled = compiler.getTask(
                            messages, files, null, options, null, files.getJavaFileObjectsFromPaths(sources))
                    .call();

            assertThat(compiled).as(messages.toString()).isTrue();
        }
        assertThat(sources).hasSizeGreaterThan(10);
    }

    private static boolean isWholeFile(String sample) {
        return sample.startsWith("import") || sample.startsWith("package");
    }

    private static String fileOf(String sample, String name) {
        if (isWholeFile(sample)) {
            return sample;
        }
        String members = sample.matches("(?s)(@|public |static |class |record ).*")
                ? sample
                : "void sample() throws Exception {\n" + sample + "}\n";
        return IMPORTS + "abstract class " + name + " extends " + SampleContext.class.getName() + " {\n" + members
                + "}";
    }
}
