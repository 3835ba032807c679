package io.belfry.model.mapping;

import io.belfry.model.json.Excerpt;
import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Conversions between JSON numbers and Java's number types, none of which cuts a number short. */
final class Numbers {
    private static final Pattern DECIMAL = Pattern.compile("[-+]?[0-9]+(\\.[0-9]+)?");
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private Numbers() {}

    /** An integer in the class that parsing its text would give. */
    static Object narrow(Object integer) {
        long value = ((Number) integer).longValue();
        if (value == (int) value) {
            return (int) value;
        }
        return integer;
    }

    static Object checked(Object number) {
        return JsonNumbers.checked((Number) number);
    }

    static Object finiteOrName(Object number) {
        return Double.isFinite(((Number) number).doubleValue()) ? number : number.toString();
    }

    static Object toByte(Object json) {
        return (byte) integer(json, Byte.MIN_VALUE, Byte.MAX_VALUE, "a byte");
    }

    static Object toShort(Object json) {
        return (short) integer(json, Short.MIN_VALUE, Short.MAX_VALUE, "a short");
    }

    static Object toInt(Object json) {
        if (json instanceof Integer) {
            return json;
        }
        return (int) integer(json, Integer.MIN_VALUE, Integer.MAX_VALUE, "an int");
    }

    static Object toLong(Object json) {
        return integer(json, Long.MIN_VALUE, Long.MAX_VALUE, "a long");
    }

    private static long integer(Object json, long min, long max, String type) {
        long value;
        try {
            value = JsonNumbers.isSmallInteger(json)
                    ? ((Number) json).longValue()
                    : whole(json, type).longValueExact();
        } catch (ArithmeticException e) {
            throw doesNotFit(json, type);
        }
        if (value < min || value > max) {
            throw doesNotFit(json, type);
        }
        return value;
    }

    static Object toBigInteger(Object json) {
        return json instanceof BigInteger ? json : whole(json, "a BigInteger");
    }

    private static BigInteger whole(Object json, String type) {
        BigDecimal value = toBigDecimal(json);
        if (value.signum() == 0) {
            return BigInteger.ZERO;
        }
        // Checked first, because an exponent of a few bytes could ask for gigabytes of digits.
        long digits = (long) value.precision() - value.scale();
        if (digits < 1 || digits > JsonNumbers.MAX_DIGITS) {
            throw doesNotFit(json, type);
        }
        try {
            return value.toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw doesNotFit(json, type);
        }
    }

    /** Also takes a number in a string, which is how YANG writes its 64-bit and decimal types. */
    static BigDecimal toBigDecimal(Object json) {
        if (json instanceof Number number) {
            return JsonNumbers.decimal(number);
        }
        if (json instanceof String text
                && text.length() <= JsonNumbers.MAX_DIGITS
                && DECIMAL.matcher(text).matches()) {
            return new BigDecimal(text);
        }
        throw ValueException.expected("a number", json);
    }

    static Object toDouble(Object json) {
        return json instanceof Double ? json : rounded(json, Double::valueOf, "a double");
    }

    static Object toFloat(Object json) {
        return json instanceof Float ? json : rounded(json, Float::valueOf, "a float");
    }

    /** Rounds a fraction to the nearest value. Refuses overflow, underflow to zero, and a whole number that would change. */
    private static Number rounded(Object json, Function<String, Number> parse, String type) {
        if (json instanceof String name && NOT_FINITE.contains(name)) {
            return parse.apply(name);
        }
        BigDecimal exact = toBigDecimal(json);
        Number near = parse.apply(json instanceof Number number ? JsonNumbers.text(number) : exact.toString());
        double value = near.doubleValue();
        if (Double.isInfinite(value) || (value == 0 && exact.signum() != 0)) {
            throw doesNotFit(json, type);
        }
        if (exact.scale() == 0
                && exact.compareTo(new BigDecimal(value)) != 0
                && exact.compareTo(JsonNumbers.decimal(near)) != 0) {
            throw doesNotFit(json, type);
        }
        return near;
    }

    private static ValueException doesNotFit(Object json, String type) {
        return new ValueException(Excerpt.of(json) + " does not fit " + type, "the number does not fit " + type, null);
    }
}
