package io.belfry.itests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarInputStream;
import java.util.stream.Stream;
import org.apache.felix.utils.manifest.Clause;
import org.apache.felix.utils.manifest.Parser;
import org.junit.jupiter.api.Test;

/** What the bundles in the KAR show to the rest of a container. */
class ExportsIT {
    @Test
    void everyExportedPackageIsVersionedAndIsTheApisOrInternal() throws IOException {
        List<Clause> exports = clausesOf("Export-Package");

        assertThat(exports).map(Clause::getName).contains("io.belfry.api", "io.belfry.model.internal");
        assertThat(exports).allSatisfy(export -> {
            assertThat(export.getName()).matches("io\\.belfry\\.(api|spi|.+\\.internal)(\\..+)?");
            assertThat(export.getAttribute("version"))
                    .as("%s", export)
                    .isNotNull()
                    .isNotEqualTo("0.0.0");
        });
    }

    @Test
    void noImportIsDynamicAndOnlyJettyIsOptional() throws IOException {
        // Karaf can serve HTTP with Tomcat or Undertow too.
        assertThat(clausesOf("Import-Package"))
                .isNotEmpty()
                .filteredOn(clause -> "optional".equals(clause.getDirective("resolution")))
                .allMatch(clause -> clause.getName().startsWith("org.eclipse.jetty."));
        assertThat(clausesOf("DynamicImport-Package")).isEmpty();
    }

    private static List<Clause> clausesOf(String header) throws IOException {
        List<Clause> clauses = new ArrayList<>();
        try (FileSystem kar = FileSystems.newFileSystem(Path.of(System.getProperty("belfry.kar")));
                Stream<Path> files = Files.walk(kar.getPath("repository/io/belfry"))) {
            for (Path bundle :
                    files.filter(file -> file.toString().endsWith(".jar")).toList()) {
                try (var jar = new JarInputStream(Files.newInputStream(bundle))) {
                    String value = jar.getManifest().getMainAttributes().getValue(header);
                    clauses.addAll(List.of(Parser.parseHeader(value)));
                }
            }
        }
        return clauses;
    }
}
