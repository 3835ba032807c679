package io.belfry.itests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.belfry.cluster.KarafNode;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.traits.ListTrait;
import software.amazon.awssdk.core.traits.MapTrait;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.utils.builder.Buildable;

/** The AWS SDK for Java, driven through the descriptions that its requests and results have of themselves. */
final class JavaSdk implements StockClient {
    private final Map<String, SdkClient> clients = new HashMap<>();

    @Override
    public JsonNode call(KarafNode node, String service, String action, JsonNode parameters) {
        boolean sqs = service.equals("sqs");
        SdkClient client =
                clients.computeIfAbsent(service + node.name(), unused -> sqs ? Aws.sqs(node) : Aws.sns(node));
        Consumer<SdkPojo> request = builder -> fill(builder, parameters);
        try {
            return json((sqs ? SqsClient.class : SnsClient.class)
                    .getMethod(Character.toLowerCase(action.charAt(0)) + action.substring(1), Consumer.class)
                    .invoke(client, request));
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof AwsServiceException refusal) {
                return JSON.createObjectNode()
                        .put("Error", refusal.awsErrorDetails().errorCode());
            }
            throw new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        clients.values().forEach(SdkClient::close);
    }

    private static SdkPojo fill(SdkPojo builder, JsonNode members) {
        builder.sdkFields().stream()
                .filter(field -> members.has(field.memberName()))
                .forEach(field -> field.set(builder, value(field, members.get(field.memberName()))));
        return builder;
    }

    private static Object value(SdkField<?> field, JsonNode json) {
        if (json.isArray()) {
            return json.valueStream()
                    .map(item -> value(field.getTrait(ListTrait.class).memberFieldInfo(), item))
                    .toList();
        }
        if (field.containsTrait(MapTrait.class)) {
            return json.propertyStream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey,
                            member -> value(field.getTrait(MapTrait.class).valueFieldInfo(), member.getValue())));
        }
        if (json.isObject()) {
            return ((Buildable) fill(field.constructor().get(), json)).build();
        }
        return json.isNumber() ? json.numberValue() : json.textValue();
    }

    private static JsonNode json(Object value) {
        ObjectNode members = JSON.createObjectNode();
        if (value instanceof SdkPojo pojo) {
            pojo.sdkFields().forEach(field -> members.set(field.memberName(), json(field.getValueOrDefault(pojo))));
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((name, member) -> members.set(name.toString(), json(member)));
        } else if (value instanceof List<?> items) {
            return JSON.createArrayNode()
                    .addAll(items.stream().map(JavaSdk::json).toList());
        } else {
            return JSON.valueToTree(value);
        }
        return members;
    }
}
