package io.belfry.provider.hazelcast;

import com.hazelcast.instance.impl.DefaultNodeContext;
import com.hazelcast.instance.impl.DefaultNodeExtension;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.instance.impl.NodeExtension;
import com.hazelcast.internal.serialization.InternalSerializationService;
import com.hazelcast.internal.serialization.impl.AbstractSerializationService;
import com.hazelcast.internal.serialization.impl.SerializationConstants;
import java.lang.reflect.Field;
import java.util.Map;

/**
 * Takes Jet's serializers out of an instance before its port opens. Hazelcast registers them even with Jet off, lets no
 * setting replace them, and one reads any class by Java deserialization, past the filter.
 */
final class WithoutJetSerializers extends DefaultNodeContext {
    @Override
    public NodeExtension createNodeExtension(Node node) {
        return new DefaultNodeExtension(node) {
            @Override
            public InternalSerializationService createSerializationService() {
                return strip(super.createSerializationService());
            }

            @Override
            public InternalSerializationService createCompatibilitySerializationService() {
                return strip(super.createCompatibilitySerializationService());
            }
        };
    }

    private static InternalSerializationService strip(InternalSerializationService service) {
        try {
            Field byTypeId = AbstractSerializationService.class.getDeclaredField("idMap");
            byTypeId.setAccessible(true);
            ((Map<?, ?>) byTypeId.get(service)).keySet().removeIf(id -> isJets((Integer) id));
            return service;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This is not the Hazelcast that the provider was written for", e);
        }
    }

    private static boolean isJets(int typeId) {
        return typeId <= SerializationConstants.JET_SERIALIZER_FIRST
                && typeId >= SerializationConstants.JET_SERIALIZER_LAST;
    }
}
