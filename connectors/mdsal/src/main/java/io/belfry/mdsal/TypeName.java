package io.belfry.mdsal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;

/** A notification as {@code module:name}, or all of a module's as {@code module:*}. */
record TypeName(String module, String name) implements Comparable<TypeName> {
    private static final String ANY = "*";
    private static final String IDENTIFIER = "[A-Za-z_][A-Za-z0-9_.-]{0,254}";
    private static final Pattern FORM = Pattern.compile("(" + IDENTIFIER + ")(?::(" + IDENTIFIER + "|\\*))?");

    static TypeName parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is neither a YANG module's name nor module:name."
                    + (text.contains("/") ? " Notifications inside a data node are not carried." : "")
                    + (text.contains("@") ? " Leave the revision out." : ""));
        }
        return new TypeName(parts.group(1), parts.group(2) == null ? ANY : parts.group(2));
    }

    static TypeName of(QName name, EffectiveModelContext models) {
        return new TypeName(models.findModule(name.getModule()).orElseThrow().getName(), name.getLocalName());
    }

    boolean isWholeModule() {
        return name.equals(ANY);
    }

    TypeName wholeModule() {
        return new TypeName(module, ANY);
    }

    @Override
    public int compareTo(TypeName other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return module + ":" + name;
    }
}
