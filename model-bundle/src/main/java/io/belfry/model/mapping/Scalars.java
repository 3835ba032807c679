package io.belfry.model.mapping;

import io.belfry.model.json.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The table of scalar types. */
final class Scalars {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Map<Class<?>, ScalarCodec> CODECS = new HashMap<>();

    static {
        CODECS.put(String.class, new ScalarCodec(String.class::cast, json -> as(String.class, "a string", json)));
        primitive(
                boolean.class,
                false,
                new ScalarCodec(Boolean.class::cast, json -> as(Boolean.class, "true or false", json)));
        primitive(char.class, '\0', textCodec("one character", Object::toString, Scalars::character));
        primitive(byte.class, (byte) 0, new ScalarCodec(Numbers::narrow, Numbers::toByte));
        primitive(short.class, (short) 0, new ScalarCodec(Numbers::narrow, Numbers::toShort));
        primitive(int.class, 0, new ScalarCodec(Integer.class::cast, Numbers::toInt));
        primitive(long.class, 0L, new ScalarCodec(Numbers::narrow, Numbers::toLong));
        primitive(float.class, 0f, new ScalarCodec(Numbers::finiteOrName, Numbers::toFloat));
        primitive(double.class, 0d, new ScalarCodec(Numbers::finiteOrName, Numbers::toDouble));
        CODECS.put(BigInteger.class, new ScalarCodec(Numbers::checked, Numbers::toBigInteger));
        CODECS.put(BigDecimal.class, new ScalarCodec(Numbers::checked, Numbers::toBigDecimal));
        text(UUID.class, Scalars::uuid);
        text(Instant.class, Instant::parse);
        text(Duration.class, Duration::parse);
        text(Period.class, Period::parse);
        text(LocalDate.class, LocalDate::parse);
        text(LocalTime.class, LocalTime::parse);
        text(LocalDateTime.class, LocalDateTime::parse);
        text(OffsetTime.class, OffsetTime::parse);
        text(OffsetDateTime.class, OffsetDateTime::parse);
        text(ZonedDateTime.class, ZonedDateTime::parse);
        text(ZoneId.class, ZoneId::of);
        text(ZoneOffset.class, ZoneOffset::of);
        address(InetAddress.class, "an IP address");
        address(Inet4Address.class, "an IPv4 address");
        address(Inet6Address.class, "an IPv6 address");
    }

    private Scalars() {}

    static @Nullable ScalarCodec of(Class<?> type) {
        if (!type.isEnum()) {
            return CODECS.get(type);
        }
        Map<String, Object> constants = new HashMap<>();
        for (Object constant : type.getEnumConstants()) {
            constants.put(((Enum<?>) constant).name(), constant);
        }
        return textCodec("a constant of " + type.getName(), value -> ((Enum<?>) value).name(), constants::get);
    }

    private static void primitive(Class<?> type, Object zero, ScalarCodec codec) {
        CODECS.put(zero.getClass(), codec);
        CODECS.put(type, codec.orElse(zero));
    }

    private static void text(Class<?> type, Function<String, @Nullable Object> parse) {
        CODECS.put(type, textCodec("the text of a " + type.getName(), Object::toString, parse));
    }

    private static void address(Class<? extends InetAddress> type, String wanted) {
        CODECS.put(type, textCodec(wanted, value -> IpLiterals.format((InetAddress) value), text -> {
            InetAddress address = IpLiterals.parse(text, type == Inet6Address.class);
            return type.isInstance(address) ? address : null;
        }));
    }

    private static ScalarCodec textCodec(
            String wanted, UnaryOperator<Object> format, Function<String, @Nullable Object> parse) {
        return new ScalarCodec(format, json -> {
            Object value;
            try {
                value = parse.apply(as(String.class, wanted, json));
            } catch (DateTimeException | IllegalArgumentException | ArithmeticException e) {
                throw ValueException.expected(wanted, json);
            }
            if (value == null) {
                throw ValueException.expected(wanted, json);
            }
            return value;
        });
    }

    private static <T> T as(Class<T> type, String wanted, Object json) {
        if (!type.isInstance(json)) {
            throw ValueException.expected(wanted, json);
        }
        return type.cast(json);
    }

    private static @Nullable Character character(String text) {
        return text.length() == 1 ? text.charAt(0) : null;
    }

    /** {@link UUID#fromString} alone would cut off a group that is too long. */
    private static @Nullable UUID uuid(String text) {
        return UUID_TEXT.matcher(text).matches() ? UUID.fromString(text) : null;
    }
}
