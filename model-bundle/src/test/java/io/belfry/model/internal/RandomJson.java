package io.belfry.model.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** JSON values that favour the awkward: every class of number, and chars that UTF-8 or a terminal cannot take. */
final class RandomJson {
    private static final String CHARS = "ab\"\\/\0\n\u007f\u009b\u00e9\u2028\ud83d\udd14\ufeff\uffff";

    private RandomJson() {}

    static String text(Random random) {
        StringBuilder text = new StringBuilder();
        int alphabet = 1 + random.nextInt(CHARS.length());
        for (int left = random.nextInt(random.nextInt(8) == 0 ? 200 : 6); left > 0; left--) {
            text.append(CHARS.charAt(random.nextInt(alphabet)));
        }
        return text.toString();
    }

    static Object value(Random random, int depth) {
        return switch (random.nextInt(depth > 0 ? 16 : 12)) {
            case 0 -> null;
            case 1 -> random.nextBoolean();
            case 2 -> (byte) random.nextInt();
            case 3 -> (short) random.nextInt();
            case 4 -> random.nextInt() >> random.nextInt(32);
            case 5 -> random.nextLong() >> random.nextInt(64);
            case 6 -> random.nextFloat();
            case 7 -> Math.scalb(random.nextGaussian(), random.nextInt(-1000, 1000));
            case 8 -> new BigInteger(random.nextInt(200), random).negate();
            case 9 -> new BigDecimal(new BigInteger(random.nextInt(200), random), random.nextInt(-500, 500));
            case 10, 11 -> text(random);
            case 12, 13 ->
                Stream.generate(() -> value(random, depth - 1))
                        .limit(random.nextInt(4))
                        .toList();
            default -> {
                Map<String, Object> members = new LinkedHashMap<>();
                for (int left = random.nextInt(4); left > 0; left--) {
                    members.put(text(random), value(random, depth - 1));
                }
                yield members;
            }
        };
    }
}
