package mutility.runner;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** What a request through Spring's {@code MockMvc} has given. */
final class WebResults {
    private static final String ACTIONS = "org.springframework.test.web.servlet.ResultActions";
    private static final String[] PATHS = {"getResponse.getStatus", "getResponse.getRedirectedUrl",
        "getModelAndView.getViewName", "getModelAndView.getModel", "getFlashMap"};

    private WebResults() {}

    static boolean isOne(Object value) {
        return Arrays.stream(value.getClass().getInterfaces()).anyMatch(type -> type.getName().equals(ACTIONS));
    }

    /** By the calls that lead to them. */
    static Map<String, Object> parts(Object actions) {
        Map<String, Object> parts = new TreeMap<>();
        for (String path : PATHS) {
            Object value = follow(actions, "andReturn." + path);
            String calls = ".andReturn()." + path.replace(".", "().") + "()";
            if (value instanceof Map) {
                ((Map<?, ?>) value).forEach((key, own) -> parts.put(calls + ".get(\"" + key + "\")", own));
            } else if (value != null) {
                parts.put(calls, value);
            }
        }
        // Spring's own attributes have qualified names.
        parts.keySet().removeIf(calls -> !calls.matches("[^\"]*(\"\\w+\"\\))?"));
        return parts;
    }

    /** Null if one of the getters gives that. */
    private static Object follow(Object start, String path) {
        try {
            Object value = start;
            for (String name : path.split("\\.")) {
                Method getter = value.getClass().getMethod(name);
                getter.setAccessible(true);
                value = getter.invoke(value);
                if (value == null) {
                    break;
                }
            }
            return value;
        } catch (ReflectiveOperationException otherRelease) {
            return null;
        }
    }
}
