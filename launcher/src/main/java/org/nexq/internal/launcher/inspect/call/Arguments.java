package org.nexq.internal.launcher.inspect.call;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.process.Failure;
import org.nexq.model.Encoding;

/**
 * Makes a method's parameters from the words of a command line. Text is taken as typed, bytes are hexadecimal, and
 * lists, maps and structures are JSON or YAML.
 */
public final class Arguments {
    private final ArgumentReader reader;
    private final MethodSignature signature;
    private final Object[] values;

    /** Throws a usage failure that names the parameter which a word does not fit. */
    public Arguments(MethodSignature signature, List<String> words, List<Class<? extends Record>> dataTypes) {
        this.reader = new ArgumentReader(dataTypes);
        this.signature = signature;
        List<Parameter> parameters = parameters(signature);
        long required = parameters.stream()
                .filter(parameter -> parameter.getType() != Optional.class)
                .count();
        if (words.size() < required || words.size() > parameters.size()) {
            throw Failure.usage("%s takes %d argument%s, not %d."
                    .formatted(usage(signature), parameters.size(), parameters.size() == 1 ? "" : "s", words.size()));
        }
        values = new Object[parameters.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = i < words.size() ? value(parameters.get(i), words.get(i)) : Optional.empty();
        }
    }

    /** Such as {@code Greeter.Greet(String name)}. */
    static String usage(MethodSignature signature) {
        return parameters(signature).stream()
                .map(parameter -> typeName(parameter) + " " + parameter.getName())
                .collect(Collectors.joining(", ", signature.name() + "(", ")"));
    }

    public byte[] encode(Encoding encoding) {
        try {
            return signature.parameters().encode(values, encoding);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("The arguments do not fit " + usage(signature) + ": " + e.getMessage() + ".");
        }
    }

    private static List<Parameter> parameters(MethodSignature signature) {
        List<Parameter> all = List.of(signature.source().getParameters());
        return all.subList(signature.supplied().size(), all.size());
    }

    private static String typeName(Parameter parameter) {
        return parameter.getParameterizedType().getTypeName().replaceAll("[\\w.]+[.$]", "");
    }

    private Object value(Parameter parameter, String word) {
        try {
            if (parameter.getType() == Optional.class
                    && parameter.getParameterizedType() instanceof ParameterizedType optional) {
                return Optional.of(reader.read(optional.getActualTypeArguments()[0], word));
            }
            return reader.read(parameter.getParameterizedType(), word);
        } catch (JsonProcessingException e) {
            String reason = e instanceof UnrecognizedPropertyException unknown
                    ? "it has no field " + unknown.getPropertyName()
                    : e.getOriginalMessage().lines().findFirst().orElse("").replaceFirst("( \\(|;).*", "");
            throw Failure.usage("'%s' is no %s for %s: %s.%s For what text cannot express, there is --hex."
                    .formatted(
                            word,
                            typeName(parameter),
                            parameter.getName(),
                            reason,
                            reader.advice(parameter.getParameterizedType(), word)));
        }
    }
}
