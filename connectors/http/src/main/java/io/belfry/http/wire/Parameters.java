package io.belfry.http.wire;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The parameters of a call. Where a method takes two names, the first is the JSON member and the second is the prefix of the Query
 * protocol's numbered items. A value of the wrong kind throws an {@link AwsFault}.
 */
public interface Parameters {
    Optional<String> text(String name);

    /** A whole number, as it was written. */
    Optional<String> digits(String name);

    List<String> texts(String name, String item);

    List<Parameters> list(String name, String item);

    /** The pairs of a map of texts. The Query protocol has each as a numbered item with the two fields that are named last. */
    Map<String, String> textMap(String name, String item, String key, String value);

    /** The same for values that have fields of their own, in items with a Name and a Value. */
    Map<String, Parameters> map(String name, String item);

    default String required(String name) {
        return text(name).filter(value -> !value.isEmpty()).orElseThrow(() -> missing(name));
    }

    default Optional<Integer> number(String name, int min, int max) {
        return digits(name).map(digits -> {
            try {
                int value = Integer.parseInt(digits);
                if (value >= min && value <= max) {
                    return value;
                }
            } catch (NumberFormatException e) {
                // Refused like one out of range.
            }
            throw AwsFault.invalid(name + " is " + AwsFault.quote(digits) + ", but must be a whole number from " + min
                    + " to " + max + ".");
        });
    }

    static AwsFault missing(String name) {
        return new AwsFault(AwsError.MISSING, "The parameter " + name + " is missing or empty.");
    }
}
