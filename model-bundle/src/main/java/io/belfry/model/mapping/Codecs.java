package io.belfry.model.mapping;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Chooses the codec for a component's declared type. */
public final class Codecs {
    /** Not allowed as map keys: one value has several spellings, or its text does not read back as that type. */
    private static final Set<Class<?>> UNFIT_KEYS = Set.of(Boolean.class, Float.class, Double.class, BigDecimal.class);

    private Codecs() {}

    /** The type, then everything that it permits at any depth, each once. */
    public static Set<Class<?>> sealedFamily(Class<?> type) {
        Set<Class<?>> family = new LinkedHashSet<>();
        family.add(type);
        if (type.isSealed()) {
            for (Class<?> permitted : type.getPermittedSubclasses()) {
                family.addAll(sealedFamily(permitted));
            }
        }
        return family;
    }

    static Codec of(Type type, RecordCodec owner) {
        if (type instanceof WildcardType wildcard) {
            return of(wildcard.getUpperBounds()[0], owner);
        }
        if (type instanceof TypeVariable<?> variable) {
            int index = Arrays.asList(owner.type().getTypeParameters()).indexOf(variable);
            return index >= 0 && index < owner.typeArguments().size()
                    ? owner.typeArguments().get(index)
                    : of(erase(variable), owner);
        }
        if (type instanceof GenericArrayType array) {
            Type item = array.getGenericComponentType();
            return item instanceof ParameterizedType ? ItemsCodec.array(erase(item), of(item, owner)) : unmapped(type);
        }
        Class<?> raw = erase(type);
        Type[] arguments = type instanceof ParameterizedType generic ? generic.getActualTypeArguments() : new Type[0];
        List<Codec> codecs =
                Arrays.stream(arguments).map(argument -> of(argument, owner)).toList();
        if (raw.isRecord()) {
            if (raw == owner.type() && codecs.equals(owner.typeArguments())) {
                return owner;
            }
            return codecs.isEmpty() ? RecordCodec.of(raw) : new RecordCodec(raw, codecs);
        }
        Codec last = codecs.isEmpty() ? ObjectCodec.INSTANCE : codecs.get(codecs.size() - 1);
        if (raw == List.class || raw == Collection.class) {
            return ItemsCodec.list(last);
        }
        if (raw == Set.class) {
            return ItemsCodec.set(last);
        }
        if (raw == Optional.class) {
            return last instanceof OptionalCodec ? unmapped(type) : new OptionalCodec(last);
        }
        if (raw == Map.class) {
            if (codecs.isEmpty()) {
                return new MapCodec(requireNonNull(Scalars.of(String.class)), last);
            }
            return codecs.get(0) instanceof ScalarCodec keys && !UNFIT_KEYS.contains(erase(arguments[0]))
                    ? new MapCodec(keys, last)
                    : new UnmappedCodec(arguments[0].getTypeName()
                            + " cannot be the key of a JSON object; use strings, enums or whole numbers");
        }
        return plain(raw, owner);
    }

    private static Codec plain(Class<?> type, RecordCodec owner) {
        if (type == Object.class) {
            return ObjectCodec.INSTANCE;
        }
        if (type == byte[].class) {
            return new BytesCodec();
        }
        if (type.isArray()) {
            return ItemsCodec.array(type.getComponentType(), of(type.getComponentType(), owner));
        }
        Codec scalar = Scalars.of(type);
        if (scalar != null) {
            return scalar;
        }
        return type.isInterface()
                        && type.isSealed()
                        && sealedFamily(type).stream().anyMatch(Class::isRecord)
                ? ChoiceCodec.of(type)
                : new ValueTypeCodec(type);
    }

    private static Codec unmapped(Type type) {
        return new UnmappedCodec(type.getTypeName()
                + " has no JSON form; use a record, a string, a number, an enum, or a List, Set or Map of those");
    }

    private static Class<?> erase(Type type) {
        if (type instanceof ParameterizedType generic) {
            return erase(generic.getRawType());
        }
        if (type instanceof GenericArrayType array) {
            return erase(array.getGenericComponentType()).arrayType();
        }
        if (type instanceof TypeVariable<?> variable) {
            return erase(variable.getBounds()[0]);
        }
        return type instanceof WildcardType wildcard ? erase(wildcard.getUpperBounds()[0]) : (Class<?>) type;
    }
}
