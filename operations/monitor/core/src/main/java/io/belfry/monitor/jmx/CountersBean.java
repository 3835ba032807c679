package io.belfry.monitor.jmx;

import io.belfry.api.admin.Counter;
import io.belfry.monitor.internal.Monitor;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.ImmutableDescriptor;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ReflectionException;

/** {@code io.belfry:type=Counters}: an attribute for each {@link Counter}, such as {@code DroppedSlow}. */
final class CountersBean implements DynamicMBean {
    private final Map<String, Counter> byName = new LinkedHashMap<>();
    private final Monitor monitor;

    CountersBean(Monitor monitor) {
        this.monitor = monitor;
        Stream.of(Counter.values()).forEach(counter -> byName.put(nameOf(counter), counter));
    }

    @Override
    public Object getAttribute(String name) throws AttributeNotFoundException {
        Counter counter = byName.get(name);
        if (counter == null) {
            throw new AttributeNotFoundException("There is no counter " + name + ".");
        }
        return values().getOrDefault(counter, 0L);
    }

    /** All come from one reading. */
    @Override
    public AttributeList getAttributes(String[] names) {
        Map<Counter, Long> values = values();
        return new AttributeList(Stream.of(names)
                .filter(byName::containsKey)
                .map(name -> new Attribute(name, values.get(byName.get(name))))
                .toList());
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException("No counter can be set.");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature) throws ReflectionException {
        throw new ReflectionException(new NoSuchMethodException(operation), "The counters have no operation.");
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo[] attributes = byName.values().stream()
                .map(counter -> new MBeanAttributeInfo(
                        nameOf(counter),
                        long.class.getName(),
                        counter.description(),
                        /* isReadable= */ true,
                        /* isWritable= */ false,
                        /* isIs= */ false,
                        new ImmutableDescriptor("metricType=" + (counter.isGauge() ? "gauge" : "counter"))))
                .toArray(MBeanAttributeInfo[]::new);
        return new MBeanInfo(
                CountersBean.class.getName(),
                "This member's counters, from its broker's start",
                attributes,
                null,
                null,
                null);
    }

    private Map<Counter, Long> values() {
        return MBeans.running(monitor.broker()).counters();
    }

    private static String nameOf(Counter counter) {
        return Stream.of(counter.word().split("[.-]", -1))
                .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                .collect(Collectors.joining());
    }
}
