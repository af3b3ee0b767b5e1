"""What a model's tokens cost, from the table that genai-prices ships. Nothing goes online."""

from dataclasses import dataclass

from ablato.models.provider import ModelName

_ASSUMED = (15.0, 75.0)
ASSUMPTION = (
    f"The model's price is unknown, so the cost cap counts an assumed ${_ASSUMED[0]:g} a million "
    f"input tokens and ${_ASSUMED[1]:g} a million output tokens. Correct that with --price IN,OUT "
    "(in the editor, ablato.price): 0,0 if it is free."
)


@dataclass(frozen=True, slots=True)
class Price:
    model: ModelName
    given: tuple[float, float] | None = None
    """The user's own, in dollars a million input and output tokens. It knows no cache discount."""
    share: float = 1.0
    """Of the list price: half, in a batch."""
    is_assumed: bool = False
    """It serves to hold a cap. Nothing worked out from it may be shown as a cost."""

    def cost(
        self,
        input_tokens: int,
        output_tokens: int,
        cache_read_tokens: int = 0,
        cache_write_tokens: int = 0,
    ) -> float:
        """Dollars for one call: long prompts cost more a token, so never pass a run's total.

        `input_tokens` is the whole prompt, its cached parts included.
        """
        input_tokens = max(input_tokens, cache_read_tokens + cache_write_tokens)
        if self.given:
            listed = input_tokens * self.given[0] + output_tokens * self.given[1]
            return self.share * listed / 1_000_000
        if self.model.is_free:
            return 0.0
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cache_read_tokens=cache_read_tokens,
            cache_write_tokens=cache_write_tokens,
        )
        provider = self.model.provider.priced_as or self.model.provider.prefix
        listed = float(calc_price(usage, self.model.name, provider_id=provider).total_price)
        return self.share * listed


def price_of(
    model: ModelName, given: tuple[float, float] | None = None, in_batch: bool = False
) -> Price | None:
    """None where the price is unknown."""
    price = Price(model, given, 0.5 if in_batch else 1.0)
    try:
        is_listed = price.cost(1000, 0) > 0 and price.cost(0, 1000) > 0
    except LookupError:
        return None
    # The table has entries without figures, such as routers that choose a model for each call.
    return price if is_listed or given or model.is_free or model.name.endswith(":free") else None


def price_for_caps(
    model: ModelName, given: tuple[float, float] | None = None, in_batch: bool = False
) -> Price:
    """The model's price, or a high assumed one where that is unknown."""
    return price_of(model, given, in_batch) or Price(model, _ASSUMED, is_assumed=True)
