package io.belfry.testkit.baseline;

import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import aQute.bnd.service.diff.Tree;
import aQute.bnd.service.diff.Type;
import aQute.bnd.version.Version;
import java.util.List;
import java.util.stream.Stream;

/** How packages differ from their baseline, by OSGi's semantic versioning. */
final class Changes {
    private final Diff all;

    Changes(Signatures baseline, Signatures present) {
        all = present.tree().diff(baseline.tree());
    }

    /** What would break a user's code, in packages that have no new major version to say so. */
    List<String> breaks() {
        return all.getChildren().stream()
                .filter(each -> each.getDelta() != Delta.ADDED)
                .filter(each -> each.getNewer() == null
                        || versionOf(each.getNewer()).getMajor()
                                <= versionOf(each.getOlder()).getMajor())
                .flatMap(each -> breaksIn(each, ""))
                .toList();
    }

    /** The packages that have grown and still have their old minor version. */
    List<String> grownWithoutANewVersion() {
        return all.getChildren().stream()
                .filter(each -> each.getDelta() == Delta.MINOR)
                .filter(each -> versionOf(each.getNewer())
                                .compareTo(versionOf(each.getOlder()).bumpMinor())
                        < 0)
                .map(Diff::getName)
                .toList();
    }

    private static Stream<String> breaksIn(Diff diff, String holder) {
        String name = holder + Signatures.describe(diff.getType(), diff.getName());
        return switch (diff.getDelta()) {
            case ADDED -> breaksIfAdded(diff.getNewer(), holder) ? Stream.of(name + " was added") : Stream.empty();
            case REMOVED ->
                diff.getOlder().ifRemoved() == Delta.MAJOR ? Stream.of(name + " was removed") : Stream.empty();
            default ->
                diff.getChildren().stream()
                        .flatMap(child -> breaksIn(child, diff.getType() == Type.PACKAGE ? "" : name + ": "));
        };
    }

    /** bnd lets a class gain an abstract method, which its users' subclasses would lack. */
    private static boolean breaksIfAdded(Tree element, String holder) {
        return element.ifAdded() == Delta.MAJOR
                || (holder.startsWith("class ") && element.getType() == Type.METHOD && element.get("abstract") != null);
    }

    private static Version versionOf(Tree aPackage) {
        return Stream.of(aPackage.getChildren())
                .filter(element -> element.getType() == Type.VERSION)
                .map(element -> Version.parseVersion(element.getName()))
                .findFirst()
                .orElseThrow();
    }
}
