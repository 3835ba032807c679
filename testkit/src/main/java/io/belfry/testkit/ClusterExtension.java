package io.belfry.testkit;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** What {@link WithCluster} does. */
final class ClusterExtension implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(ClusterExtension.class);

    @Override
    public void beforeEach(ExtensionContext context) {
        WithCluster wanted = nearest(context);
        Map<String, String> settings = new HashMap<>();
        for (String setting : wanted.settings()) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2) {
                throw new ExtensionConfigurationException(
                        "The setting \"" + setting + "\" of @WithCluster is not key=value.");
            }
            settings.put(parts[0].strip(), parts[1]);
        }
        context.getStore(NAMESPACE)
                .put(
                        TestCluster.class,
                        wanted.simulated()
                                ? TestCluster.simulated(wanted.nodes(), wanted.seed(), settings)
                                : TestCluster.of(wanted.nodes(), settings));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Optional.ofNullable(context.getStore(NAMESPACE).remove(TestCluster.class, TestCluster.class))
                .ifPresent(TestCluster::close);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestCluster.class;
    }

    @Override
    public TestCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        TestCluster cluster = context.getStore(NAMESPACE).get(TestCluster.class, TestCluster.class);
        if (cluster == null) {
            throw new ParameterResolutionException(
                    "Each test has a cluster of its own. Take it as a parameter of the test, or of a @BeforeEach method.");
        }
        return cluster;
    }

    private static WithCluster nearest(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), WithCluster.class)
                .orElseGet(() -> nearest(context.getParent().orElseThrow()));
    }
}
