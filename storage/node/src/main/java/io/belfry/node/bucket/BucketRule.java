package io.belfry.node.bucket;

import static io.belfry.topic.access.TopicChecks.invalid;

import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.QueueException;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.StoredForm;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A bucket's binding, ready to run. Immutable. */
public final class BucketRule {
    static final StoredForm<BucketRule> FORM = new StoredForm<>(BucketRule::read, (out, rule) -> rule.write(out));

    private static final StoredForm<Map<String, String>> PAIRS = StoredForm.TEXT.mappedTo(StoredForm.TEXT);
    private static final int MAX_ID_LENGTH = 255;
    private static final int MAX_TEXT_LENGTH = 1024;
    private static final int MAX_TOTAL_LENGTH = 8192;
    private static final int MAX_PAIRS = 64;

    /** Stands before the id, which is never empty, from log level 2 on. */
    private static final String QUEUE_MARK = "";

    private final BucketBinding binding;
    private final Predicate<String> regex;

    private BucketRule(BucketBinding binding) {
        this.binding = binding;
        regex = binding.regex().map(CompiledFilter::wholeMatch).orElse(key -> true);
    }

    /** Throws a {@link QueueException} that names what is wrong with the binding. */
    public static BucketRule of(BucketBinding binding) {
        checkId(binding.id());
        List<String> texts = Stream.of(
                        Stream.of(binding.id(), binding.topic()),
                        binding.events().stream(),
                        Stream.of(binding.prefix(), binding.suffix(), binding.regex())
                                .flatMap(Optional::stream),
                        Stream.of(binding.attributes(), binding.tags())
                                .flatMap(pairs -> Stream.concat(pairs.keySet().stream(), pairs.values().stream())))
                .flatMap(Function.identity())
                .toList();
        if (texts.stream().anyMatch(text -> text.length() > MAX_TEXT_LENGTH)
                || texts.stream().mapToInt(String::length).sum() > MAX_TOTAL_LENGTH
                || binding.attributes().size() + binding.tags().size() > MAX_PAIRS) {
            throw invalid("A binding has at most " + MAX_PAIRS + " attributes and tags, " + MAX_TEXT_LENGTH
                    + " characters in each text, and " + MAX_TOTAL_LENGTH + " in all.");
        }
        if (texts.stream().flatMapToInt(String::codePoints).anyMatch(BucketRule::isUnprintable)) {
            throw invalid("A binding's texts may have no control character.");
        }
        for (String event : binding.events()) {
            if (!S3Events.exists(event)) {
                throw invalid("There is no event \"" + event + "\". Use " + String.join(", ", S3Events.CREATED) + ", "
                        + String.join(" or ", S3Events.REMOVED) + ".");
            }
        }
        try {
            return new BucketRule(binding);
        } catch (IllegalArgumentException e) {
            throw invalid("The regex of the binding " + binding.id() + " is refused: " + e.getMessage() + ".");
        }
    }

    public static String checkId(String id) {
        if (id.isEmpty() || id.length() > MAX_ID_LENGTH) {
            throw invalid("A binding's id has 1 to " + MAX_ID_LENGTH + " characters.");
        }
        return id;
    }

    private static BucketRule read(DataInput in) throws IOException {
        String first = in.readUTF();
        BucketBinding.Builder binding = first.equals(QUEUE_MARK)
                ? BucketBinding.builder(in.readUTF(), in.readUTF()).asQueue()
                : BucketBinding.builder(first, in.readUTF());
        StoredForm.TEXT.readAll(in).forEach(binding::event);
        for (Consumer<String> text : List.<Consumer<String>>of(binding::prefix, binding::suffix, binding::regex)) {
            if (in.readBoolean()) {
                text.accept(in.readUTF());
            }
        }
        PAIRS.read(in).forEach(binding::attribute);
        PAIRS.read(in).forEach(binding::tag);
        try {
            return new BucketRule(binding.build());
        } catch (IllegalArgumentException e) {
            throw new IOException("a binding's regex is not one", e);
        }
    }

    private void write(DataOutput out) throws IOException {
        if (binding.isQueue()) {
            out.writeUTF(QUEUE_MARK);
        }
        out.writeUTF(binding.id());
        out.writeUTF(binding.topic());
        StoredForm.TEXT.writeAll(out, binding.events());
        for (Optional<String> text : List.of(binding.prefix(), binding.suffix(), binding.regex())) {
            out.writeBoolean(text.isPresent());
            if (text.isPresent()) {
                out.writeUTF(text.get());
            }
        }
        PAIRS.write(out, binding.attributes());
        PAIRS.write(out, binding.tags());
    }

    public BucketBinding binding() {
        return binding;
    }

    boolean passes(ObjectChange change) {
        String key = change.key();
        return (binding.events().isEmpty()
                        || !Collections.disjoint(
                                binding.events(), change.isRemoval() ? S3Events.REMOVED : S3Events.CREATED))
                && binding.prefix().map(key::startsWith).orElse(true)
                && binding.suffix().map(key::endsWith).orElse(true)
                && holds(binding.attributes(), change.attributes())
                && holds(binding.tags(), change.tags())
                && regex.test(key);
    }

    private static boolean holds(Map<String, String> wanted, Map<?, ?> members) {
        return wanted.entrySet().stream().allMatch(pair -> pair.getValue().equals(members.get(pair.getKey())));
    }

    /** Whether a binding must not contain this character, since the S3 API returns bindings as XML. */
    private static boolean isUnprintable(int c) {
        return Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE || c == 0xFFFE || c == 0xFFFF;
    }
}
