package io.belfry.node;

import io.belfry.api.NotificationFilter;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.SettingsReader;
import io.belfry.node.bucket.BucketClient;
import io.belfry.topic.ConsumerDefiner;
import io.belfry.topic.TopicDefiner;
import io.belfry.topic.access.TopicChecks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The topics, consumers, bindings and buckets of a settings file, all checked. */
public final class DeclaredTopics {
    public static final String PID = "io.belfry.topics";

    private static final Pattern QUOTED_OR_COMMENTED = Pattern.compile("(?s)\".*\"|'.*'|.*\\s(#|;|//).*");

    private record NamedConsumer(String topic, String name, ConsumerOptions options) {}

    private record Binding(String topic, String type, NotificationFilter filter) {}

    private record Bucket(LogicalDatastoreType store, DataPath path, List<BucketBinding> bindings) {}

    private final Map<String, Map<String, String>> topics = new LinkedHashMap<>();
    private final List<NamedConsumer> consumers = new ArrayList<>();
    private final List<Binding> bindings = new ArrayList<>();
    private final Map<String, Bucket> buckets = new TreeMap<>();

    private DeclaredTopics() {}

    /**
     * Reads Config Admin's properties.
     *
     * @throws IllegalArgumentException naming every wrong setting
     */
    public static DeclaredTopics parse(Map<String, ?> properties) {
        DeclaredTopics declared = new DeclaredTopics();
        SettingsReader in = new SettingsReader(properties);
        List<String> keys = in.keys();
        for (String topic : in.read(
                "topics",
                List.<String>of(),
                refusing(text -> listIn(text).map(TopicChecks::topic).toList()))) {
            declared.readTopic(in, topic, namesIn(keys, "topic\\." + Pattern.quote(topic) + "\\.(?!fifo\\.)(.+)"));
        }
        namesIn(keys, "consumer\\.([^.]+(?:\\.fifo)?)\\..+")
                .forEach(name -> declared.readConsumer(
                        in, name, namesIn(keys, "consumer\\." + Pattern.quote(name) + "\\.(?!topic$|fifo\\.)(.+)")));
        namesIn(keys, "bucket\\.(.+)\\.[^.]+").forEach(name -> declared.readBucket(in, name));
        namesIn(keys, "binding\\.([^.]+)\\..+").forEach(name -> declared.readBinding(in, name));
        in.finish();
        return declared;
    }

    public void declare(TopicService topicService, BucketService bucketService) {
        topics.forEach((name, attributes) -> {
            var unused = topicService.declare(name, attributes);
        });
        for (NamedConsumer consumer : consumers) {
            var unused = topicService.declareConsumer(consumer.topic(), consumer.name(), consumer.options());
        }
        for (Binding binding : bindings) {
            var unused = topicService.declareBinding(binding.topic(), binding.type(), binding.filter());
        }
        buckets.forEach((name, bucket) -> {
            var unused = bucketService.declare(name, bucket.store(), bucket.path(), bucket.bindings());
        });
    }

    /** No error quotes an attribute that may hold a password. */
    private void readTopic(SettingsReader in, String topic, List<String> names) {
        Map<String, String> attributes = new TreeMap<>();
        names.forEach(
                name -> attributes.put(name, in.readUnquoted("topic." + topic + "." + name, "", Function.identity())));
        topics.put(topic, attributes);
        checkPart(in, "topic." + topic, () -> TopicDefiner.check(topic, attributes));
    }

    private void readConsumer(SettingsReader in, String name, List<String> names) {
        String prefix = "consumer." + name + ".";
        String topic = in.require(prefix + "topic", "", text -> among(topics, text, "it is not listed in topics"));
        Map<String, String> attributes = new TreeMap<>();
        names.forEach(each -> attributes.put(each, in.readUnquoted(prefix + each, "", Function.identity())));
        ConsumerOptions options = ConsumerOptions.defaults().withAttributes(attributes);
        consumers.add(new NamedConsumer(topic, name, options));
        if (topics.containsKey(name)) {
            in.refuse("The consumer " + name + " has a topic's name. Choose another.");
        } else if (!topic.isEmpty()) {
            checkPart(in, "consumer." + name, () -> ConsumerDefiner.changesOf(topic, name, options));
        }
    }

    private void readBucket(SettingsReader in, String name) {
        String prefix = "bucket." + name + ".";
        LogicalDatastoreType store =
                in.require(prefix + "store", LogicalDatastoreType.CONFIGURATION, LogicalDatastoreType::parse);
        DataPath path = in.require(prefix + "path", DataPath.of(), plain(DataPath::parse));
        buckets.put(name, new Bucket(store, path, new ArrayList<>()));
        checkPart(in, "bucket." + name, () -> BucketClient.naming(name, store, path));
    }

    private void readBinding(SettingsReader in, String name) {
        String prefix = "binding." + name + ".";
        String topic = in.require(prefix + "topic", "", text -> among(topics, text, "it is not listed in topics"));
        if (!in.has(prefix + "bucket")) {
            String type = in.require(prefix + "type", "", text -> {
                SettingsReader.check(
                        text.matches("[^*\\s\"',#]+\\*?|\\*"),
                        "it must be one type's name, or a prefix that ends in *");
                return text;
            });
            bindings.add(new Binding(topic, type, in.read(prefix + "filter", NotificationFilter.any(), text -> {
                NotificationFilter filter = text.isEmpty() ? NotificationFilter.any() : CompiledFilter.parse(text);
                CompiledFilter.compile(filter);
                return filter;
            })));
            return;
        }
        String bucket = in.read(
                prefix + "bucket", "", text -> among(buckets, text, "there is no setting bucket." + text + ".path"));
        BucketBinding.Builder binding = BucketBinding.builder(name, topic);
        in.read(prefix + "events", Stream.<String>empty(), DeclaredTopics::listIn)
                .forEach(binding::event);
        in.read(prefix + "prefix", binding, plain(binding::prefix));
        in.read(prefix + "suffix", binding, plain(binding::suffix));
        in.read(prefix + "regex", binding, plain(binding::regex));
        Bucket bound = buckets.get(bucket);
        if (bound != null && !topic.isEmpty()) {
            bound.bindings().add(binding.build());
            checkPart(in, "binding." + name, () -> BucketClient.binding(bucket, List.of(binding.build()), false));
        }
    }

    private static void checkPart(SettingsReader in, String part, Runnable checks) {
        try {
            checks.run();
        } catch (QueueException e) {
            in.refuse("In " + part + ": " + e.getMessage());
        }
    }

    /** Karaf keeps quotes and what follows a {@code #} as part of a value, which would then match nothing. */
    private static <T> Function<String, T> plain(Function<String, T> parser) {
        return text -> {
            SettingsReader.check(
                    !QUOTED_OR_COMMENTED.matcher(text).matches(),
                    "quotes and comments would become part of it. Write it alone, and a comment on a line of its own");
            return parser.apply(text);
        };
    }

    private static String among(Map<String, ?> declared, String name, String otherwise) {
        SettingsReader.check(declared.containsKey(name), otherwise);
        return name;
    }

    private static <T> Function<String, T> refusing(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (QueueException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        };
    }

    private static Stream<String> listIn(String text) {
        return Stream.of(text.split("\\s*,\\s*|\\s+", -1)).filter(item -> !item.isEmpty());
    }

    /** What the pattern's group stands for in the keys, each once. */
    private static List<String> namesIn(List<String> keys, String pattern) {
        return keys.stream()
                .map(Pattern.compile(pattern)::matcher)
                .filter(Matcher::matches)
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }
}
