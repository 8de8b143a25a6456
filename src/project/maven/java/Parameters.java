package mutility.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluator;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** A plug-in execution's configuration, or one element of it, evaluated as Maven would for the plug-in. */
final class Parameters {
    /** Each worker puts its own number in place of this. */
    private static final String FORK_NUMBER = "%forkNumber%";

    final MojoExecution execution;
    private final ExpressionEvaluator evaluator;
    private final Xpp3Dom element;

    Parameters(MavenSession session, MojoExecution execution) {
        this(session, execution, execution.getConfiguration());
    }

    Parameters(MavenSession session, MojoExecution execution, Xpp3Dom configuration) {
        this(execution, new PluginParameterExpressionEvaluator(session, execution), configuration);
    }

    private Parameters(MojoExecution execution, ExpressionEvaluator evaluator, Xpp3Dom element) {
        this.execution = execution;
        this.evaluator = evaluator;
        this.element = element == null ? new Xpp3Dom("absent") : element;
    }

    /** The parameter's value, or null if it has none or a blank one. */
    String text(String name) {
        return text(name, null);
    }

    String text(String name, String otherwise) {
        Object value = child(name).value();
        return value == null || value.toString().trim().isEmpty() ? otherwise : value.toString().trim();
    }

    boolean flag(String name) {
        return Boolean.parseBoolean(text(name));
    }

    File file(String name) {
        return text(name) == null ? null : evaluator.alignToBaseDirectory(new File(text(name).replace(FORK_NUMBER, "1")));
    }

    /** The items of a list, given as elements or as one value with commas. */
    List<String> list(String name) {
        Object value = child(name).value();
        List<Object> items = new ArrayList<>();
        if (value instanceof List) {
            items.addAll((List<?>) value);
        } else if (value != null) {
            items.addAll(Arrays.asList(value.toString().split(",")));
        } else {
            children(name).forEach(item -> items.add(item.value()));
        }
        return items.stream()
                .map(item -> item == null ? "" : item.toString().trim())
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toList());
    }

    /** The entries of a map, given as elements named for their keys or as pairs of name and value. */
    Map<String, String> map(String name) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (Parameters entry : children(name)) {
            if (entry.text("name") != null) {
                entries.put(entry.text("name"), entry.text("value", ""));
            } else {
                Object value = entry.value();
                entries.put(entry.element.getName(), value == null ? "" : value.toString());
            }
        }
        return entries;
    }

    List<Parameters> children(String name) {
        return Arrays.stream(child(name).element.getChildren())
                .map(child -> new Parameters(execution, evaluator, child))
                .collect(Collectors.toList());
    }

    private Parameters child(String name) {
        return new Parameters(execution, evaluator, element.getChild(name));
    }

    private Object value() {
        Object value = evaluate(element.getValue());
        return value != null || element.getChildCount() > 0 ? value : evaluate(element.getAttribute("default-value"));
    }

    private Object evaluate(String expression) {
        try {
            return expression == null || expression.isEmpty()
                    ? null
                    : evaluator.evaluate(expression.replace("${surefire.forkNumber}", FORK_NUMBER));
        } catch (ExpressionEvaluationException e) {
            throw new IllegalArgumentException("cannot evaluate <" + element.getName() + ">", e);
        }
    }
}
