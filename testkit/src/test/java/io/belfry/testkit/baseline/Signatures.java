package io.belfry.testkit.baseline;

import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Builder;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Tree;
import aQute.bnd.service.diff.Type;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What bnd's baselining sees of some packages, and its text: one element a line, indented below the one that holds it.
 * A line ends in {@code [minor]} or the like if removing the element is no break.
 */
record Signatures(Tree tree) {
    /** Every class has these, and they differ between JDKs. */
    private static final Set<String> OF_OBJECT =
            Set.of("clone()", "equals(java.lang.Object)", "finalize()", "hashCode()", "toString()");

    private static final String INDENT = "  ";

    /** Reads the packages that an {@code Export-Package} instruction picks from a jar or folder. */
    static Signatures of(Path classes, String exports) throws Exception {
        try (var builder = new Builder()) {
            builder.addClasspath(classes.toFile());
            builder.setProperty("Export-Package", exports);
            Tree.Data all =
                    new DiffPluginImpl().tree(builder.build()).get("<api>").serialize();
            prune(all);
            return new Signatures(new DiffPluginImpl().deserialize(all));
        }
    }

    static Signatures parse(String text) throws Exception {
        Deque<Tree.Data> open = new ArrayDeque<>(List.of(element(Type.API, "<api>", Delta.MAJOR)));
        for (String line : text.lines().filter(each -> !each.startsWith("#")).toList()) {
            while (open.size() > line.indexOf(line.strip()) / INDENT.length() + 1) {
                open.pop();
            }
            String[] words = line.strip().split(" ", 2);
            String[] name = words[1].split(" \\[(?=[a-z]+]$)|(?<= \\[[a-z]{1,9})]$", -1);
            Tree.Data element = element(
                    Type.valueOf(words[0].toUpperCase(Locale.ROOT)),
                    name[0],
                    name.length == 1 ? Delta.MAJOR : Delta.valueOf(name[1].toUpperCase(Locale.ROOT)));
            Tree.Data holder = open.getFirst();
            holder.children = Stream.concat(Stream.of(holder.children), Stream.of(element))
                    .toArray(Tree.Data[]::new);
            open.push(element);
        }
        return new Signatures(new DiffPluginImpl().deserialize(open.getLast()));
    }

    String text() {
        List<String> lines = new ArrayList<>();
        write(tree, "", lines);
        return String.join("\n", lines) + "\n";
    }

    static String describe(Type type, String name) {
        return type.name().toLowerCase(Locale.ROOT) + " " + name;
    }

    private static void write(Tree holder, String indent, List<String> lines) {
        for (Tree element : holder.getChildren()) {
            Delta removal = element.ifRemoved();
            lines.add(indent
                    + describe(element.getType(), element.getName())
                    + (removal == Delta.MAJOR ? "" : " [" + removal.name().toLowerCase(Locale.ROOT) + "]"));
            write(element, indent + INDENT, lines);
        }
    }

    private static void prune(Tree.Data holder) {
        holder.children = Stream.of(holder.children == null ? new Tree.Data[0] : holder.children)
                .filter(element -> element.type != Type.CLASS_VERSION)
                .filter(element -> !(element.type == Type.METHOD && OF_OBJECT.contains(element.name)))
                .filter(element -> !(element.type == Type.ANNOTATED && element.name.startsWith("jdk.")))
                .toArray(Tree.Data[]::new);
        Stream.of(holder.children).forEach(Signatures::prune);
    }

    private static Tree.Data element(Type type, String name, Delta removal) {
        var element = new Tree.Data();
        element.type = type;
        element.name = name;
        element.rem = removal;
        element.children = new Tree.Data[0];
        return element;
    }
}
