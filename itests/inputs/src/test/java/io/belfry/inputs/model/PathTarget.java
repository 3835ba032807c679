package io.belfry.inputs.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.PathPattern;
import io.belfry.impl.routing.Policy;
import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Texts;
import java.util.List;
import org.junit.jupiter.api.Assertions;

/** Paths, patterns of paths, and the pointers of keys, which all have one spelling. */
public final class PathTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Texts.seeds(
                DataPath.of().toString(),
                DataPath.of("topology", "a/b", "~", "*", "0").toString());
    }

    @Override
    public boolean accepts(byte[] input) {
        String text = new String(input, UTF_8);
        try {
            Selector policy = Selectors.parse(text.startsWith("/") ? "by-key:" + text : text);
            String word = Selectors.wordOf(policy).orElseThrow();
            assertEquals(policy, Selectors.parse(word));
            Assertions.assertDoesNotThrow(() -> Policy.of(word, false));
        } catch (IllegalArgumentException e) {
            Texts.refused(e);
        }
        DataPath path;
        try {
            path = DataPath.parse(text);
        } catch (IllegalArgumentException e) {
            return Texts.refused(e);
        }
        assertEquals(text, path.toString());
        assertEquals(path, DataPath.of(path.steps().toArray(String[]::new)));
        assertTrue(PathPattern.parse(text).matches(path));
        return true;
    }
}
