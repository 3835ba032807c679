package io.belfry.http.actions;

import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Parameters;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One page of names. The token holds the last name returned, so others may come and go between pages. */
record NamePage(List<String> names, Optional<String> nextToken) {
    private static final String MARK = "after:";

    /** The name that a call's page starts after. */
    static String start(Parameters parameters) {
        String token = parameters.text("NextToken").orElse("");
        if (token.isEmpty()) {
            return "";
        }
        if (!token.startsWith(MARK) || !Names.isValid(token.substring(MARK.length()))) {
            throw AwsFault.invalid("NextToken is not one that an earlier page gave.");
        }
        return token.substring(MARK.length());
    }

    static NamePage of(Stream<String> names, String prefix, String start, int size) {
        List<String> rest = names.filter(name -> name.startsWith(prefix) && name.compareTo(start) > 0)
                .sorted()
                .toList();
        return rest.size() > size
                ? new NamePage(rest.subList(0, size), Optional.of(MARK + rest.get(size - 1)))
                : new NamePage(rest, Optional.empty());
    }
}
