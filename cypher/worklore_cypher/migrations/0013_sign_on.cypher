CREATE CONSTRAINT sign_on_organization IF NOT EXISTS FOR (n:SignOn) REQUIRE n.organization IS UNIQUE;
CREATE CONSTRAINT token_audience_address IF NOT EXISTS FOR (n:TokenAudience) REQUIRE n.address IS UNIQUE;
