package io.belfry.itests.release;

import io.belfry.itests.manual.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the build has packaged. */
final class PackagedRelease {
    static final String VERSION = System.getProperty("belfry.version");
    static final PackagedRelease BUILT = new PackagedRelease();

    final Archive kar = Archive.zip(built("features", "belfry-%s.kar"));
    final Archive distribution = Archive.tar(built("karaf-distribution", "belfry-karaf-%s.tar.gz"));

    /** Belfry's own bundles. */
    final List<Archive> bundles =
            kar.paths("repository/io/belfry/.*\\.jar").stream().map(kar::open).toList();

    private PackagedRelease() {}

    static Path built(String module, String name) {
        return Checkout.ROOT.resolve(module).resolve("target").resolve(name.formatted(VERSION));
    }

    /** A jar's name without its folder and version. */
    static String nameOf(String jar) {
        return jar.replaceAll(".*/|(-\\d[^/]*)?\\.jar$", "");
    }

    /** Others' jars by name, whether they are nested in a bundle or stand beside it. */
    Map<String, Archive> libraries() {
        Map<String, Archive> libraries = new TreeMap<>();
        for (Archive holder : List.of(kar, distribution)) {
            addLibraries(holder, libraries);
        }
        bundles.forEach(bundle -> addLibraries(bundle, libraries));
        return libraries;
    }

    /** Others' packages whose classes are copied into a bundle. */
    List<String> copiedPackages() {
        return bundles.stream()
                .flatMap(bundle -> bundle.paths("(?!io/belfry/|META-INF/).*/.*\\.class").stream())
                .map(path -> path.substring(0, path.lastIndexOf('/')).replace('/', '.'))
                .distinct()
                .toList();
    }

    private static void addLibraries(Archive holder, Map<String, Archive> libraries) {
        for (String path : holder.paths("(?!.*/io/belfry/).*\\.jar")) {
            libraries.computeIfAbsent(nameOf(path), name -> holder.open(path));
        }
    }
}
