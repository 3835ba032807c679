package io.belfry.itests.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.itests.manual.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the notices, the BOM and the API's jars to what is really packaged. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReleaseIT {
    private final PackagedRelease release = PackagedRelease.BUILT;
    private final Map<String, Archive> libraries = release.libraries();
    private final List<ThirdPartyRow> notices = ThirdPartyRow.all();

    @Test
    void everyLibraryThatIsNestedCopiedOrShippedHasARow() {
        assertThat(shipped()).contains("re2j", "org.pcollections", "jetty-server", "jline");
        assertThat(shipped())
                .filteredOn(name -> notices.stream().noneMatch(notice -> notice.covers(name)))
                .as("Libraries that THIRD-PARTY.md lacks")
                .isEmpty();
    }

    @Test
    void everyNameInARowIsShipped() {
        List<String> shipped = shipped();

        assertThat(notices)
                .flatMap(ThirdPartyRow::names)
                .filteredOn(name -> shipped.stream().noneMatch(each -> ThirdPartyRow.standsFor(name, each)))
                .as("Names in THIRD-PARTY.md that nothing holds")
                .isEmpty();
    }

    @Test
    void eachLibraryHasACopyrightAndItsNoticesAreWhereItsRowSays() {
        assertThat(notices).allSatisfy(notice -> {
            assertThat(notice.copyright()).isNotEmpty();
            switch (notice.place()) {
                case "inside" ->
                    assertThat(libraries.keySet())
                            .filteredOn(notice::covers)
                            .allSatisfy(name -> assertThat(libraries
                                            .get(name)
                                            .paths("(?i)(?!.*\\.class).*(licen[cs]e|notice|about\\.html).*"))
                                    .as("The notices in %s", name)
                                    .isNotEmpty());
                case "NOTICE" ->
                    assertThat(Checkout.read("NOTICE"))
                            .contains(notice.library().split(", "));
                default -> assertThat(notice.place()).isEmpty();
            }
        });
    }

    @Test
    void theKarAndTheDistributionHoldTheNoticesAndEveryLicenceThatTheyName() {
        Stream.concat(Stream.of("NOTICE", "THIRD-PARTY.md"), notices.stream().map(ThirdPartyRow::licenceFile))
                .forEach(file -> {
                    assertThat(release.kar.text("META-INF/" + file)).isEqualTo(Checkout.read(file));
                    assertThat(release.distribution.text(file)).isEqualTo(Checkout.read(file));
                });
    }

    /** A bundle also travels alone, through a Maven repository. */
    @Test
    void eachBundleHoldsTheLicencesThatMustGoWithItsLibraries() {
        assertThat(release.bundles).isNotEmpty().allSatisfy(bundle -> {
            List<String> held = bundle.paths(".*\\.(jar|class)").stream()
                    .map(path -> path.endsWith(".jar") ? PackagedRelease.nameOf(path) : path.replace('/', '.'))
                    .toList();
            assertThat(bundle.files().keySet()).contains("META-INF/NOTICE", "META-INF/THIRD-PARTY.md");
            assertThat(notices)
                    .filteredOn(notice -> !notice.licence().equals("CC0-1.0"))
                    .filteredOn(notice -> !bundle.files().containsKey("META-INF/" + notice.licenceFile()))
                    .noneMatch(notice -> held.stream().anyMatch(notice::covers));
        });
    }

    @Test
    void theBomHasEveryBundleAndBringsNoOtherProjectsVersions() throws IOException {
        String bom = Files.readString(PackagedRelease.built("bom", "belfry-bom.pom"));

        assertThat(valuesOf("artifactId", bom))
                .contains("belfry-testkit")
                .containsAll(release.bundles.stream()
                        .map(bundle -> PackagedRelease.nameOf(bundle.name()))
                        .toList());
        assertThat(valuesOf("groupId", bom)).containsOnly("io.belfry");
        assertThat(bom).doesNotContain("<parent>");
    }

    @ParameterizedTest
    @CsvSource({
        "api-bundle, belfry-api, io/belfry/api/NotificationService",
        "testkit, belfry-testkit, io/belfry/testkit/TestCluster"
    })
    void whatUsersCompileAgainstHasSourcesAndJavadocWithoutInternalPackages(
            String module, String artifact, String type) {
        Archive sources = Archive.zip(PackagedRelease.built(module, artifact + "-%s-sources.jar"));
        Archive javadoc = Archive.zip(PackagedRelease.built(module, artifact + "-%s-javadoc.jar"));

        assertThat(sources.files().keySet()).contains(type + ".java");
        assertThat(javadoc.files().keySet()).contains(type + ".html").noneMatch(path -> path.contains("internal"));
    }

    private List<String> shipped() {
        return Stream.concat(libraries.keySet().stream(), release.copiedPackages().stream())
                .toList();
    }

    private static List<String> valuesOf(String element, String xml) {
        return Pattern.compile("<" + element + ">(.*?)<")
                .matcher(xml)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
