package io.belfry.model.json;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** JSON numbers, whichever Java class holds them. */
public final class JsonNumbers {
    /** Arithmetic on digits is quadratic, so their count needs a bound of its own. */
    public static final int MAX_DIGITS = 10_000;

    private static final int MAX_BITS = 33_220;
    private static final int MAX_PLAIN_SCALE = 64;

    private JsonNumbers() {}

    /** The number's JSON text, the same on every JDK. */
    public static String text(Number number) {
        if (number instanceof Double value) {
            return NumberOutput.toString(value.doubleValue(), true);
        }
        if (number instanceof Float value) {
            return NumberOutput.toString(value.floatValue(), true);
        }
        if (number instanceof BigDecimal value && value.scale() > 0 && value.scale() <= MAX_PLAIN_SCALE) {
            return value.toPlainString();
        }
        return number.toString();
    }

    /** The value that the number's text denotes. */
    public static BigDecimal decimal(Number number) {
        if (number instanceof BigDecimal value) {
            return value;
        }
        if (number instanceof BigInteger value) {
            return new BigDecimal(value);
        }
        return isSmallInteger(number) ? BigDecimal.valueOf(number.longValue()) : new BigDecimal(text(number));
    }

    public static boolean isSmallInteger(@Nullable Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    /** Returns the number if JSON can hold it. */
    public static Number checked(Number number) {
        if (number instanceof Double || number instanceof Float) {
            if (!Double.isFinite(number.doubleValue())) {
                throw new ValueException(number + " is not a JSON number");
            }
        } else if (number instanceof BigDecimal value) {
            checkDigits(value.unscaledValue());
        } else if (number instanceof BigInteger value) {
            checkDigits(value);
        } else if (!isSmallInteger(number)) {
            throw notJson(number);
        }
        return number;
    }

    /** The complaint about an object of a class that JSON has no place for. */
    public static ValueException notJson(Object value) {
        return new ValueException("a " + value.getClass().getName()
                + " is not a JSON value; use maps, lists, strings, finite numbers, booleans and null");
    }

    private static void checkDigits(BigInteger digits) {
        if (digits.bitLength() > MAX_BITS) {
            throw new ValueException("a number has more than " + MAX_DIGITS + " digits");
        }
    }
}
